/* A request to a generator, whichever protocol it came by. */
#ifndef SLEETD_ISSUE_ORDER_H
#define SLEETD_ISSUE_ORDER_H

#include <stdbool.h>
#include <sys/queue.h>

#include "sleet.h"

TAILQ_HEAD(order_list, order);

/* The protocol embeds one, zeroed, and sets the first four members. It may be placed many times. */
struct order {
    size_t count; /* 0 asks only for `scheme` */
    sleet_format format;

    /* Receives ID number `filled`. */
    void (*add)(struct order *order, const char *id, size_t size);

    /*
     * Ends the order, perhaps before the call that placed it returns. `err` is NULL on success. It
     * must not place or cancel an order.
     */
    void (*done)(struct order *order, const sleet_error *err);

    const sleet_scheme *scheme;
    size_t filled;
    bool claimed; /* by a job that began after the order came, so that its result is fresh */
    struct order_list *list; /* where it waits, or NULL */
    TAILQ_ENTRY(order) link;
    struct event *timer;
    const sleet_error *late;
};

/* Reads a request's count. */
int order_parse_count(const char *text, size_t size, size_t *count, sleet_error *err);

/* Appends the order to `list`, from which it fails with `*late` after `limit_ms`. */
void order_wait(struct order *order, struct order_list *list, int64_t limit_ms,
                const sleet_error *late);

void order_finish(struct order *order, const sleet_error *err);

/* Withdraws it if it waits, without calling `done`. */
void order_cancel(struct order *order);

/* Ends the claimed orders, which are at the front. */
void orders_finish_claimed(struct order_list *list, const sleet_error *err);

/* Sets `claimed` in all of them. */
void orders_claim_all(struct order_list *list, bool claimed);

#endif
