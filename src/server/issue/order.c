#include "issue/order.h"

#include "bounds.h"
#include "failure.h"
#include "loop.h"

int order_parse_count(const char *text, size_t size, size_t *count, sleet_error *err)
{
    size_t value = 0, i = 0;
    for (; i < size && text[i] >= '0' && text[i] <= '9' && value <= MAX_COUNT; i++)
        value = value * 10 + (size_t)(text[i] - '0');
    if (i < size || value < 1 || value > MAX_COUNT)
        return failure(err, SLEET_E_INPUT, "count must be a number from 1 to %d, not \"%.*s\"",
                       MAX_COUNT, size < 40 ? (int)size : 40, text);
    *count = value;
    return 0;
}

static void on_late(int fd, short what, void *context)
{
    (void)fd, (void)what;
    struct order *order = context;
    order_finish(order, order->late);
}

void order_wait(struct order *order, struct order_list *list, int64_t limit_ms,
                const sleet_error *late)
{
    static const sleet_error no_memory = {SLEET_E_SYSTEM, "the server is out of memory"};
    order->timer = loop_event(-1, 0, on_late, order);
    if (!order->timer) {
        order_finish(order, &no_memory);
        return;
    }
    loop_schedule(order->timer, limit_ms);
    order->late = late;
    order->claimed = false;
    order->list = list;
    TAILQ_INSERT_TAIL(list, order, link);
}

void order_cancel(struct order *order)
{
    if (!order->list)
        return;
    TAILQ_REMOVE(order->list, order, link);
    order->list = NULL;
    event_free(order->timer);
}

void order_finish(struct order *order, const sleet_error *err)
{
    order_cancel(order);
    order->done(order, err);
}

void orders_finish_claimed(struct order_list *list, const sleet_error *err)
{
    for (struct order *order; (order = TAILQ_FIRST(list)) && order->claimed;)
        order_finish(order, err);
}

void orders_claim_all(struct order_list *list, bool claimed)
{
    struct order *order;
    TAILQ_FOREACH (order, list, link)
        order->claimed = claimed;
}
