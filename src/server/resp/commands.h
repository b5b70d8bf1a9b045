/* The table of commands, and those that issue IDs. */
#ifndef SLEETD_RESP_COMMANDS_H
#define SLEETD_RESP_COMMANDS_H

#include "resp/session.h"

/* Runs the command, or queues it in a transaction. Either way it makes one reply. */
void commands_run(struct session *session, const struct request *request);

#endif
