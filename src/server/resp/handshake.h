/* The commands that Redis clients send by themselves, to set up and to test a connection. */
#ifndef SLEETD_RESP_HANDSHAKE_H
#define SLEETD_RESP_HANDSHAKE_H

#include "resp/session.h"

void handshake_ping(struct session *session, const struct request *request);
void handshake_echo(struct session *session, const struct request *request);
void handshake_hello(struct session *session, const struct request *request);
void handshake_auth(struct session *session, const struct request *request);
void handshake_quit(struct session *session, const struct request *request);
void handshake_select(struct session *session, const struct request *request);
void handshake_client(struct session *session, const struct request *request);
void handshake_config(struct session *session, const struct request *request);
void handshake_info(struct session *session, const struct request *request);

void handshake_refuse_subcommand(struct session *session, const struct request *request);

#endif
