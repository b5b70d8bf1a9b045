/* Asking a Sentinel where the primary is. */
#ifndef SLEET_STORE_REDIS_SENTINEL_H
#define SLEET_STORE_REDIS_SENTINEL_H

#include "store/redis/tls.h"

/* Asks the URL's Sentinels in turn, from number `*turn`, and leaves that at the one that knew. */
int sentinel_find_primary(const struct redis_url *url, struct tls *tls, atomic_uint *turn,
                          struct endpoint *primary, const struct deadline *deadline,
                          sleet_error *err);

#endif
