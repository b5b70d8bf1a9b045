/*
 * One generator, and the orders that wait for it. An order is filled on the loop if that needs no
 * waiting. Otherwise it joins a queue, which one worker serves in batches. The queue is strictly
 * first come, first served, so the IDs of a pipeline rise.
 */
#ifndef SLEETD_ISSUE_SOURCE_H
#define SLEETD_ISSUE_SOURCE_H

#include "issue/batch.h"
#include "issue/workers.h"

struct source {
    char name[SLEET_NAME_SIZE]; /* first, so that a name serves as a key to search for a source */
    sleet *generator;           /* NULL until it is open */
    const sleet_info *info;
    struct order_list orders;
    bool busy;        /* `job` is running, or waits for its turn */
    bool nearly_full; /* so orders are served one at a time */
    struct job job;
    struct batch batch;  /* what the job takes */
    sleet *opened;       /* what the job opens */
    bool failure_logged; /* and the recovery is not */
    int64_t logged_ns;
    TAILQ_ENTRY(source) link; /* in the registry's list of open sources, or of those to open */
};

/* Sets how long any order may wait: the library's `timeout`. */
void sources_start(int64_t timeout_ms);

/* Starts to serve from `generator`, beginning with the orders that waited for it. */
void source_adopt(struct source *source, sleet *generator);

/* Fills the order now or later. If the source is not open, the order waits for that too. */
void source_place(struct source *source, struct order *order);

/* Logs the library's notices. */
void source_log_notices(struct source *source);

/* Logs the start of a spell of failures or, when `err` is NULL, its end. */
void source_log_outcome(struct source *source, const sleet_error *err);

/* Logs, now and then, why a name could not be opened; but not that it is unknown. */
void source_log_unopened(const struct source *source, const sleet_error *err);

#endif
