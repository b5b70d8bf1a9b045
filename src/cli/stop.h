/* Putting off SIGINT, SIGTERM and SIGHUP until the generator has given back what it holds. */
#ifndef SLEET_CLI_STOP_H
#define SLEET_CLI_STOP_H

#include <stdbool.h>

/* From here on such a signal ends waits in the library, and blocked writes, instead. */
void stop_catch(void);

bool stop_requested(void);

/* Lets the library wait again, for its store to take the lease back. */
void stop_allow_waits(void);

/* Ends the process by the signal that was caught, if any, so that a calling shell stops too. */
void stop_deliver(void);

#endif
