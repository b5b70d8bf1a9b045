/* HTTP connections: libmicrohttpd, driven from the server's own loop. */
#ifndef SLEETD_HTTP_HTTP_H
#define SLEETD_HTTP_HTTP_H

#include "net/client.h"

extern const struct service http_service;

#endif
