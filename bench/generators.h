/* For the programs that take a store's URL: a benchmark ends at the library's first error. */
#ifndef SLEET_BENCH_GENERATORS_H
#define SLEET_BENCH_GENERATORS_H

#include <sleet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline void require(int succeeded, const sleet_error *err)
{
    if (!succeeded) {
        fprintf(stderr, "%s\n", err->message);
        exit(1);
    }
}

static inline sleet *open_generator(char *const *options)
{
    sleet_error err;
    sleet *generator = sleet_open((const char *const *)options, &err);
    require(generator != NULL, &err);
    return generator;
}

static inline uint64_t next_id(sleet *generator)
{
    uint64_t id;
    sleet_error err;
    require(sleet_next(generator, &id, &err) == 0, &err);
    return id;
}

/* A new shared store starts a lease ahead of the clock. */
static inline void await_no_lead(sleet *generator)
{
    next_id(generator);
    while (sleet_stat(generator, SLEET_STAT_LEAD_MS) > 0)
        usleep(10000);
}

#endif
