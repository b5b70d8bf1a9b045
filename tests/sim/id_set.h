/* The IDs of one run. */
#ifndef SLEET_SIM_ID_SET_H
#define SLEET_SIM_ID_SET_H

#include <stdint.h>

void id_set_clear(void);

/* Adds an ID from host number `host`, and returns 0; or returns the host that had it already. */
int id_set_add(uint64_t id, int host);

#endif
