/* One store operation with its own copy of all that it needs, so that it can arrive at any time. */
#ifndef SLEET_SIM_MESSAGE_H
#define SLEET_SIM_MESSAGE_H

#include "store/store.h"

struct process;

struct answer {
    int code;
    sleet_error err;
    union {
        struct lease_reply lease;
        struct stamp_reply stamp;
        struct block block;
        char definition[SLEET_DEFINITION_SIZE];
    };
};

struct message {
    enum { MESSAGE_LOOKUP, MESSAGE_LEASE, MESSAGE_STAMP, MESSAGE_RESERVE, MESSAGE_UNRESERVE } type;
    const struct process *sender;
    char key[KEY_SIZE];
    union {
        struct lease_request lease;
        struct stamp_request stamp;
        struct block block;
    };
};

/* Runs the operation on the store, now. `how` is a word for the trace. */
void message_serve(const struct message *message, const char *how, struct answer *answer);

#endif
