/* The query parameters of the /v1 routes. */
#ifndef SLEETD_HTTP_QUERY_H
#define SLEETD_HTTP_QUERY_H

#include <microhttpd.h>
#include <stdbool.h>

#include "sleet.h"

struct query {
    bool for_decode; /* the caller's to set: it takes `name` in place of `count` */
    size_t count;
    sleet_format format;
    const char *name;
    sleet_error error;
};

/* Fills in what the request gives, and defaults for the rest. Returns the code of `error`. */
int query_read(struct query *query, struct MHD_Connection *connection);

#endif
