/* The faults that strike processes, clocks and the store. Those of single messages are link.c's. */
#ifndef SLEET_SIM_STORM_H
#define SLEET_SIM_STORM_H

/* Strikes at random for as long as the scenario says, then sets all clocks right. */
void storm_blow(void);

#endif
