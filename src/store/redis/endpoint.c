#include "store/redis/endpoint.h"

#include <stdio.h>
#include <string.h>

#include "core/span.h"

void endpoint_format(const struct endpoint *endpoint, char text[ENDPOINT_TEXT_SIZE])
{
    if (!endpoint->port)
        snprintf(text, ENDPOINT_TEXT_SIZE, "%s", endpoint->host);
    else if (strchr(endpoint->host, ':'))
        snprintf(text, ENDPOINT_TEXT_SIZE, "[%s]:%u", endpoint->host, endpoint->port);
    else
        snprintf(text, ENDPOINT_TEXT_SIZE, "%s:%u", endpoint->host, endpoint->port);
}

bool endpoint_set(struct endpoint *endpoint, const char *host, size_t length, long long port)
{
    if (length == 0 || length >= sizeof endpoint->host ||
        !span_is_made_of((struct span){host, length}, ".-_:%") || port < 1 || port > UINT16_MAX)
        return false;
    memcpy(endpoint->host, host, length);
    endpoint->host[length] = '\0';
    endpoint->port = (uint16_t)port;
    return true;
}

bool endpoint_equal(const struct endpoint *a, const struct endpoint *b)
{
    return a->port == b->port && strcmp(a->host, b->host) == 0;
}
