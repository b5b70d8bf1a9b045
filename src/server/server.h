/* The server's life: start, serve until a signal, finish what is in flight, stop. */
#ifndef SLEETD_SERVER_H
#define SLEETD_SERVER_H

#include "config.h"

/* Returns 0 after a clean stop. It can fail only while it starts. */
int server_run(const struct config *config, sleet_error *err);

#endif
