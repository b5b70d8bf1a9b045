#include "issue/source.h"

#include <inttypes.h>
#include <stdlib.h>

#include "bounds.h"
#include "failure.h"
#include "loop.h"
#include "usage/program.h"

/* The library's own timeout says more of the cause, so it gets the time to come first. */
#define PATIENCE_MS 100

static int64_t limit_ms;
static sleet_error late;

static void advance(struct source *source);

void sources_start(int64_t timeout_ms)
{
    limit_ms = timeout_ms + PATIENCE_MS;
    failure(&late, SLEET_E_TIMEOUT,
            "no ID within the timeout of %" PRId64 "ms: the store is slow or down, or requests "
            "ask for more than the generator can make",
            timeout_ms);
}

void source_log_notices(struct source *source)
{
    for (const char *notice; (notice = sleet_notice(source->generator));)
        complain("%s: %s", source->name, notice);
}

void source_log_outcome(struct source *source, const sleet_error *err)
{
    if (!err && source->failure_logged) {
        complain("%s: issuing IDs again", source->name);
        source->failure_logged = false;
    } else if (err && err->code != SLEET_E_INTERRUPTED && !source->failure_logged &&
               worth_logging(&source->logged_ns)) {
        complain("%s: cannot issue IDs: %s", source->name, err->message);
        source->failure_logged = true;
    }
}

void source_log_unopened(const struct source *source, const sleet_error *err)
{
    static int64_t logged_ns;
    if (err->code != SLEET_E_NOT_FOUND && err->code != SLEET_E_INTERRUPTED &&
        worth_logging(&logged_ns))
        complain("%s: cannot be opened: %s", source->name, err->message);
}

/* Ends an order that takes no ID, or can be given none. Returns whether it did. */
static bool settle_without_ids(struct source *source, struct order *order)
{
    static const sleet_error not_numeric = {
        SLEET_E_NOT_NUMERIC, "these stamps are not 63-bit numbers, so they have no other format"};
    if (order->count == 0) {
        order->scheme = sleet_get_scheme(source->generator);
        order_finish(order, NULL);
        return true;
    }
    if (order->format != SLEET_DEC && !source->info->numeric) {
        order_finish(order, &not_numeric);
        return true;
    }
    return false;
}

/* Gives the order the IDs that can be had without waiting. Returns whether that ended it. */
static bool settle_now(struct source *source, struct order *order)
{
    static uint64_t room[MAX_COUNT * SLEET_TEXT_SIZE / sizeof(uint64_t)];
    struct batch batch = {.info = source->info, .ids = room, .count = order->count - order->filled};
    sleet_error err;
    int code = batch_take(&batch, source->generator, SLEET_NO_WAIT, &err);
    batch_deal(&batch, order);
    if (code == SLEET_E_AGAIN)
        return false;
    source_log_outcome(source, code ? &err : NULL);
    order_finish(order, code ? &err : NULL);
    return true;
}

/*
 * Claims orders for one batch, and returns its size. Nobody is answered until the batch is whole,
 * so it is kept to what the generator makes in one tick or period.
 */
static size_t claim(struct source *source)
{
    uint64_t per_tick = source->info->per_tick;
    size_t most = per_tick && per_tick < MAX_COUNT ? per_tick : MAX_COUNT, total = 0;
    struct order *order;
    TAILQ_FOREACH (order, &source->orders, link) {
        size_t lacking = order->count - order->filled;
        if (total && (source->nearly_full || total + lacking > most))
            break;
        order->claimed = true;
        total += lacking;
    }
    return total;
}

static void take_batch(struct job *job)
{
    struct source *source = CONTAINER_OF(job, struct source, job);
    struct batch *batch = &source->batch;
    batch->ids = malloc(batch->count * batch_id_size(batch->info));
    if (batch->ids)
        batch_take(batch, source->generator, 0, &job->error);
    else
        failure(&job->error, SLEET_E_SYSTEM, "the server is out of memory");
}

/*
 * IDs meant for an order that has gone are dropped. A later order may not have them: its client
 * could already have seen a higher stamp from another server.
 */
static void deal_batch(struct job *job)
{
    struct source *source = CONTAINER_OF(job, struct source, job);
    const sleet_error *err = job->error.code ? &job->error : NULL;
    struct order *order;
    while ((order = TAILQ_FIRST(&source->orders)) && order->claimed &&
           batch_deal(&source->batch, order))
        order_finish(order, NULL);
    /* A counter that has no room for a whole batch may have room for some of its orders. */
    source->nearly_full = job->error.code == SLEET_E_EXHAUSTED;
    if (source->nearly_full && order && order->count < source->batch.count)
        orders_claim_all(&source->orders, false);
    orders_finish_claimed(&source->orders, err);
    free(source->batch.ids);
    source_log_outcome(source, err);
    source->busy = false;
    advance(source);
}

static void start_batch(struct source *source)
{
    source->batch = (struct batch){.info = source->info, .count = claim(source)};
    source->job.work = take_batch;
    source->job.done = deal_batch;
    source->busy = true;
    workers_run(&source->job);
}

static void advance(struct source *source)
{
    struct order *order;
    while ((order = TAILQ_FIRST(&source->orders)) && settle_now(source, order))
        continue;
    if (order)
        start_batch(source);
}

void source_adopt(struct source *source, sleet *generator)
{
    source->generator = generator;
    source->info = sleet_scheme_info(sleet_get_scheme(generator));
    complain("%s: serving %s", source->name, source->info->definition);
    source_log_notices(source);
    orders_claim_all(&source->orders, false);
    struct order *next;
    for (struct order *order = TAILQ_FIRST(&source->orders); order; order = next) {
        next = TAILQ_NEXT(order, link);
        settle_without_ids(source, order);
    }
    advance(source);
}

void source_place(struct source *source, struct order *order)
{
    order->filled = 0;
    if (source->generator && settle_without_ids(source, order))
        return;
    bool vacant = source->generator && !source->busy;
    if (vacant && settle_now(source, order))
        return;
    order_wait(order, &source->orders, limit_ms, &late);
    if (vacant && order->list)
        start_batch(source);
}
