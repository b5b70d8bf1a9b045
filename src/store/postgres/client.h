/* Running a query to its end: a pooled connection, a new one if that broke, setup on first use. */
#ifndef SLEET_STORE_POSTGRES_CLIENT_H
#define SLEET_STORE_POSTGRES_CLIENT_H

#include "store/pool.h"
#include "store/postgres/connect.h"
#include "store/postgres/exchange.h"

struct postgres_client {
    struct postgres_servers servers;
    struct pool pool;

    /*
     * Rises when a connection fails. Idle ones from before are then closed unused: behind a dead
     * link each would cost a whole timeout to find out.
     */
    atomic_uint generation;
};

int postgres_client_init(struct postgres_client *client, const char *url, sleet_error *err);
void postgres_client_destroy(struct postgres_client *client);

/*
 * Gives the committed rows, which the caller clears; NULL, which libpq reads as no rows, if a
 * read-only query finds nothing set up. The query may run more than once.
 */
int postgres_query(struct postgres_client *client, const struct postgres_query *query,
                   const struct deadline *deadline, PGresult **rows, sleet_error *err);

#endif
