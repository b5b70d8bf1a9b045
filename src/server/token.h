/* The secret that clients show. A server has one, or none. */
#ifndef SLEETD_TOKEN_H
#define SLEETD_TOKEN_H

#include <stdbool.h>

#include "sleet.h"

/* Takes it from the file at `path` or, if that is NULL, from SLEET_TOKEN. */
int token_load(const char *path, sleet_error *err);

bool token_required(void);

/* True too when none is required. Its time depends on nothing but the size of `offered`. */
bool token_accepts(const char *offered, size_t size);

#endif
