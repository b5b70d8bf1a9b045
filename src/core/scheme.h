/* A configuration as the public header shows it. */
#ifndef SLEET_CORE_SCHEME_H
#define SLEET_CORE_SCHEME_H

#include "core/config.h"

/* `info` points into the rest, so a scheme is never copied. */
struct sleet_scheme {
    struct config config;
    char definition[SLEET_DEFINITION_SIZE];
    sleet_info info;
};

/* `stored` is a named generator's definition, else "". */
void scheme_init(sleet_scheme *scheme, const struct config *config, const char *stored);

/* SLEET_E_NOT_NUMERIC unless its IDs are numbers. */
int scheme_check_numeric(const sleet_scheme *scheme, sleet_error *err);

#endif
