/* An address and port to listen on. */
#ifndef SLEETD_NET_ADDRESS_H
#define SLEETD_NET_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>

#include "sleet.h"

#define ADDRESS_TEXT_SIZE 80

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size;
};

/* Reads HOST:PORT, [IPV6]:PORT, or a port alone for loopback. `flag` names it in errors. */
int address_parse(struct address *address, const char *flag, const char *text, sleet_error *err);

bool address_is_loopback(const struct address *address);

/* Returns `text`. */
const char *address_format(const struct address *address, char text[ADDRESS_TEXT_SIZE]);

#endif
