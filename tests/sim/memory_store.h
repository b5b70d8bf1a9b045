/*
 * A shared store in memory: store.h and lease.h as plain C. The simulation runs on it, and the
 * conformance suite holds Redis and PostgreSQL to its answers.
 */
#ifndef SLEET_SIM_MEMORY_STORE_H
#define SLEET_SIM_MEMORY_STORE_H

#include "store/store.h"

/* Room for one test. Past it the store aborts. */
#define MEMORY_SPACES 4
#define MEMORY_NODES 64
#define MEMORY_COUNTERS 4

/* The rules that a test may take out, to show that the simulation notices. */
enum rule {
    RULE_NONE,
    RULE_MARK,          /* a grant starts no lower than the node's mark */
    RULE_FLOOR,         /* nor than the floor */
    RULE_INCARNATION,   /* a new incarnation may have lost writes */
    RULE_RENEW_TOKEN,   /* only the holder renews */
    RULE_RELEASE_TOKEN, /* only the holder releases */
    RULE_RELEASE_BOUND, /* a release leaves the mark no lower than the grant's start */
    RULE_STAMP_WAIT,    /* a store that may have forgotten gives up the current second */
    RULE_STAMP_PERIOD,  /* a stamp's period never goes back */
    RULE_TURN,          /* a block is given back only in its own turn */
    RULE_COUNT,
};

struct memory_node {
    uint64_t node;
    int64_t start_tick, mark_tick;
    char token[TOKEN_SIZE]; /* "" with no holder */
    char holder[HOLDER_SIZE];
};

struct memory_space {
    char key[KEY_SIZE];
    char description[SLEET_DEFINITION_SIZE];
    unsigned incarnation;
    int64_t floor_tick, lease_ms;
    size_t node_count;
    struct memory_node nodes[MEMORY_NODES];
};

/* A name's definition with its counter, or an unnamed stamp's counter. */
struct memory_counter {
    char key[KEY_SIZE];
    char text[SLEET_DEFINITION_SIZE];
    bool defined;
    sleet_kind kind;
    unsigned incarnation; /* stamps; 0 until first used */
    int32_t offset_s;     /* stamps */
    int64_t period;       /* stamps */
    uint64_t count;       /* stamps taken, or a sequence's next value */
    uint64_t turn;        /* sequences */
};

/* All that the store can forget. It holds no pointer, so a copy is a snapshot. */
struct memory_records {
    size_t space_count, counter_count;
    struct memory_space spaces[MEMORY_SPACES];
    struct memory_counter counters[MEMORY_COUNTERS];
};

/* A test sets any of these between operations. */
struct memory_store {
    struct store store;
    int64_t now_ms;
    unsigned incarnation;
    uint64_t favourite; /* the node to pick where the contract allows it; else the lowest */
    enum rule removed;
    struct memory_records records;
};

void memory_store_init(struct memory_store *memory);

/* Loses every record, and keeps the incarnation. */
void memory_store_flush(struct memory_store *memory);

/* Two of its operations, each in a file of its own. */
void memory_lease(struct memory_store *memory, const struct lease_request *request,
                  struct lease_reply *reply);
void memory_stamp(const struct memory_store *memory, struct memory_counter *counter,
                  const struct stamp_request *request, struct stamp_reply *reply);

#endif
