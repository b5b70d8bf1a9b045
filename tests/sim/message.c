#include "sim/message.h"

#include <inttypes.h>

#include "sim/chance.h"
#include "sim/world.h"

/* Any node that the request allows: a real store may choose as it likes among equals. */
static uint64_t pick_favourite(const struct lease_request *request)
{
    uint64_t node = 0;
    for (size_t i = 0; i < request->choice_count; i++) {
        const struct node_choice *choice = &request->choices[i];
        node += (uint64_t)chance_between((int64_t)choice->low, (int64_t)choice->high)
                << choice->shift;
    }
    return node;
}

static void trace_lease(const struct message *message, const char *how,
                        const struct lease_reply *reply)
{
    static const char *const operations[] = {"acquire", "renew", "release"};
    static const char *const outcomes[] = {"granted", "empty",    "taken",
                                           "lost",    "released", "differs"};
    const struct lease_request *request = &message->lease;
    world_trace(message->sender,
                "%s %s %.4s/%.4s node %" PRIu64 " tick %" PRId64 " -> %s node %" PRIu64 " [%" PRId64
                ", %" PRId64 ") now %" PRId64 " floor %" PRId64,
                how, operations[request->operation], request->token, request->new_token,
                request->node, request->tick, outcomes[reply->outcome], reply->node,
                reply->start_tick, reply->mark_tick,
                floor_div(reply->now_ms - request->epoch_ms, request->tick_ms), reply->floor_tick);
}

static void trace(const struct message *message, const char *how, const struct answer *answer)
{
    const struct process *sender = message->sender;
    const struct block *block = message->type == MESSAGE_RESERVE ? &answer->block : &message->block;
    if (message->type == MESSAGE_LOOKUP) {
        world_trace(sender, "%s lookup -> %s", how, answer->definition);
    } else if (message->type == MESSAGE_LEASE) {
        trace_lease(message, how, &answer->lease);
    } else if (message->type == MESSAGE_STAMP) {
        world_trace(sender, "%s stamp -> %" PRIu64 " from %" PRIu64 " in period %" PRId64, how,
                    answer->stamp.count, answer->stamp.first, answer->stamp.period);
    } else {
        world_trace(sender, "%s %s %" PRIu64 " from %" PRIu64 " in turn %" PRIu64, how,
                    message->type == MESSAGE_RESERVE ? "reserve" : "unreserve", block->count,
                    block->first, block->turn);
    }
}

static int operate(const struct message *message, struct answer *answer)
{
    struct store *store = &world.store.store;
    struct lease_request lease = message->lease;
    struct stamp_request stamp = message->stamp;
    sleet_error *err = &answer->err;
    switch (message->type) {
    case MESSAGE_LOOKUP:
        return store->ops->lookup(store, message->key, answer->definition, NULL, err);
    case MESSAGE_LEASE:
        lease.space = lease.description = message->key;
        world.store.favourite = lease.operation == LEASE_ACQUIRE ? pick_favourite(&lease) : 0;
        return store->ops->lease(store, &lease, &answer->lease, NULL, err);
    case MESSAGE_STAMP:
        stamp.key = stamp.description = message->key;
        return store->ops->stamp(store, &stamp, &answer->stamp, NULL, err);
    case MESSAGE_RESERVE:
        return store->ops->reserve(store, message->key, message->block.count, &answer->block, NULL,
                                   err);
    default:
        return store->ops->unreserve(store, message->key, &message->block, NULL, err);
    }
}

void message_serve(const struct message *message, const char *how, struct answer *answer)
{
    world.result.totals.messages++;
    world_store_ns();
    *answer = (struct answer){0};
    answer->code = operate(message, answer);
    if (world.trial.tracing)
        trace(message, how, answer);
}
