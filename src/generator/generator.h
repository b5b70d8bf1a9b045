/* What the three kinds of generator have in common. */
#ifndef SLEET_GENERATOR_GENERATOR_H
#define SLEET_GENERATOR_GENERATOR_H

#include "sleet.h"
#include "store/store.h"

/*
 * Opens a generator on an injected host and store, which outlive it; the `store` option is not
 * read. Every public function works on the result.
 */
sleet *generator_open_on(const struct host *host, struct store *store, const char *const *options,
                         sleet_error *err);

#endif
