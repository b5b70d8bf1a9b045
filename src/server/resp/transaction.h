/*
 * MULTI and EXEC, which clients put around their pipelines. The commands are kept, and run in order
 * at EXEC. They are not isolated: another connection may take IDs between two of them.
 */
#ifndef SLEETD_RESP_TRANSACTION_H
#define SLEETD_RESP_TRANSACTION_H

#include "resp/session.h"

void transaction_begin(struct session *session, const struct request *request);
void transaction_execute(struct session *session, const struct request *request);
void transaction_discard(struct session *session, const struct request *request);

/* Whether commands are being queued. */
bool transaction_is_open(const struct session *session);
void transaction_queue(struct session *session, const struct request *request);

/* If a transaction is open, makes its EXEC fail. */
void transaction_spoil(struct session *session);

/* After EXEC, gives its commands one at a time, so that their replies obey the usual limits. */
bool transaction_next(struct session *session, struct request *request);

#endif
