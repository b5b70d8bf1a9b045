#include "http/query.h"

#include <string.h>
#include <strings.h>

#include "failure.h"
#include "issue/registry.h"

/*
 * A misspelt parameter is refused, or `?nmae=orders` would quietly get the wrong generator. Those
 * that start with an underscore are what clients add to get past caches.
 */
static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind kind, const char *key,
                                      const char *value)
{
    (void)kind;
    struct query *query = context;
    sleet_error cause;
    value = value ? value : "";
    if (!strcasecmp(key, "format")) {
        if (sleet_parse_format(value, &query->format, &cause))
            failure(&query->error, SLEET_E_INPUT, "%s", cause.message);
    } else if (!query->for_decode && !strcasecmp(key, "count")) {
        order_parse_count(value, strlen(value), &query->count, &query->error);
    } else if (query->for_decode && !strcasecmp(key, "name")) {
        query->name = value;
    } else if (*key && *key != '_') {
        failure(&query->error, SLEET_E_INPUT,
                "unknown parameter \"%.40s\"; this route takes %s and format", key,
                query->for_decode ? "name" : "count");
    }
    return query->error.code ? MHD_NO : MHD_YES;
}

int query_read(struct query *query, struct MHD_Connection *connection)
{
    query->count = 1;
    query->format = SLEET_DEC;
    query->name = DEFAULT_NAME;
    query->error.code = 0;
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, read_parameter, query);
    return query->error.code;
}
