/* What the server counts, and its text for Prometheus. */
#ifndef SLEETD_METRICS_H
#define SLEETD_METRICS_H

#include "buffer.h"
#include "config.h"

/* Why a request or a connection was turned away. */
enum refusal {
    REFUSAL_CONNECTIONS,
    REFUSAL_IDLE,
    REFUSAL_SLOW_REQUEST,
    REFUSAL_UNREAD_REPLIES,
    REFUSAL_BAD_REQUEST,
    REFUSAL_TOKEN,
    REFUSAL_COUNT
};

/* Counts a request for IDs that began at `start_ns` and has just ended with `err`, or NULL. */
void metrics_request(enum protocol protocol, const sleet_error *err, int64_t start_ns);

/* Counts a refusal and, unless `why` is NULL, logs one of its kind now and then. */
void metrics_refuse(enum refusal refusal, const char *why);

void metrics_write(struct buffer *out);

#endif
