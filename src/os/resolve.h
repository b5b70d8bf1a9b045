/* Host names to numeric addresses, within a deadline. */
#ifndef SLEET_OS_RESOLVE_H
#define SLEET_OS_RESOLVE_H

#include <sys/socket.h>

#include "os/deadline.h"

#define HOST_NAME_SIZE 256 /* DNS allows 253 characters */
#define MAX_ADDRESSES 8    /* more could not be tried within one timeout; the rest are left out */

struct address {
    struct sockaddr_storage socket;
    socklen_t size;
    char text[64]; /* numeric, without the port; with room for an IPv6 zone */
};

struct addresses {
    size_t count; /* at least 1 */
    struct address at[MAX_ADDRESSES];
};

/*
 * Looks up `name`, which may be numeric already, for a TCP connection. Gives SLEET_E_STORE if it
 * has no address, and else fails as deadline_await does; the message names the host.
 */
int resolve(const char *name, uint16_t port, struct addresses *found,
            const struct deadline *deadline, sleet_error *err);

#endif
