/* Connections that speak the Redis protocol. */
#ifndef SLEETD_RESP_RESP_H
#define SLEETD_RESP_RESP_H

#include "net/client.h"

extern const struct service resp_service;

#endif
