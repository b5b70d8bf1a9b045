/* A listening socket, which hands its connections to one protocol. */
#ifndef SLEETD_NET_LISTENER_H
#define SLEETD_NET_LISTENER_H

#include "net/address.h"
#include "net/client.h"

struct listener;

/* Returns NULL on failure. */
struct listener *listener_open(const struct service *service, struct address address,
                               sleet_error *err);

/* Admits the connections that the kernel has already accepted, then closes. NULL is allowed. */
void listener_close(struct listener *listener);

#endif
