/* The rules of lease.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/memory_store.h"

/* One operation in progress. */
struct visit {
    const struct memory_store *memory;
    const struct lease_request *request;
    struct memory_space *space;
    int64_t now, limit;
};

static bool obeys(const struct visit *visit, enum rule rule)
{
    return visit->memory->removed != rule;
}

/* A new record has incarnation 0, which no store has. */
static struct memory_space *space_for(struct memory_records *records,
                                      const struct lease_request *request)
{
    for (size_t i = 0; i < records->space_count; i++) {
        if (strcmp(records->spaces[i].key, request->space) == 0)
            return &records->spaces[i];
    }
    if (records->space_count == MEMORY_SPACES)
        abort();
    struct memory_space *space = &records->spaces[records->space_count++];
    *space = (struct memory_space){.floor_tick = INT64_MIN, .lease_ms = request->lease_ms};
    snprintf(space->key, sizeof space->key, "%s", request->space);
    snprintf(space->description, sizeof space->description, "%s", request->description);
    return space;
}

static int64_t highest_tick(const struct memory_space *space)
{
    int64_t highest = space->floor_tick;
    for (size_t i = 0; i < space->node_count; i++)
        highest = max_i64(highest, space->nodes[i].mark_tick);
    return highest;
}

static void allow_for_lost_writes(const struct visit *visit)
{
    struct memory_space *space = visit->space;
    bool changed = space->incarnation != visit->memory->incarnation;
    if (space->incarnation != 0 && !(changed && obeys(visit, RULE_INCARNATION)))
        return;
    int64_t lease_ms = max_i64(space->lease_ms, visit->request->lease_ms);
    int64_t limit = visit->now + lease_ms / visit->request->tick_ms;
    space->floor_tick = max_i64(limit, highest_tick(space));
    space->incarnation = visit->memory->incarnation;
    for (size_t i = 0; i < space->node_count; i++)
        space->nodes[i].token[0] = '\0';
}

static bool agree_on_lease(const struct visit *visit)
{
    if (highest_tick(visit->space) <= visit->now)
        visit->space->lease_ms = visit->request->lease_ms;
    return visit->space->lease_ms == visit->request->lease_ms;
}

static struct memory_node *find_node(struct memory_space *space, uint64_t node)
{
    for (size_t i = 0; i < space->node_count; i++) {
        if (space->nodes[i].node == node)
            return &space->nodes[i];
    }
    return NULL;
}

static struct memory_node read_node(struct memory_space *space, uint64_t node)
{
    const struct memory_node *found = find_node(space, node);
    return found ? *found : (struct memory_node){.node = node, .mark_tick = INT64_MIN};
}

static void write_node(struct memory_space *space, const struct memory_node *node)
{
    struct memory_node *found = find_node(space, node->node);
    if (!found && space->node_count == MEMORY_NODES)
        abort();
    *(found ? found : &space->nodes[space->node_count++]) = *node;
}

static bool is_free(const struct visit *visit, const struct memory_node *node)
{
    return !node->token[0] || node->mark_tick <= visit->now;
}

/* Free nodes come first, then lower marks; marks that delay nothing are all as good. */
static bool is_better(const struct visit *visit, const struct memory_node *node,
                      const struct memory_node *other)
{
    if (is_free(visit, node) != is_free(visit, other))
        return is_free(visit, node);
    if (!is_free(visit, node))
        return node->mark_tick < other->mark_tick;
    int64_t wanted = max_i64(visit->request->tick, visit->space->floor_tick);
    return max_i64(node->mark_tick, wanted) < max_i64(other->mark_tick, wanted);
}

/* Finds the choice number `index`, from the lowest. False past the last. */
static bool choice_at(const struct lease_request *request, uint64_t index, uint64_t *node)
{
    *node = 0;
    for (size_t i = request->choice_count; i-- > 0;) {
        const struct node_choice *choice = &request->choices[i];
        uint64_t values = choice->high - choice->low + 1;
        *node += (choice->low + index % values) << choice->shift;
        index /= values;
    }
    return index == 0;
}

static bool is_choice(const struct lease_request *request, uint64_t node)
{
    for (size_t i = 0; i < request->choice_count; i++) {
        const struct node_choice *choice = &request->choices[i];
        uint64_t value = node >> choice->shift;
        if (value < choice->low || value > choice->high)
            return false;
        node -= value << choice->shift;
    }
    return node == 0;
}

static struct memory_node pick_node(const struct visit *visit)
{
    uint64_t node = visit->memory->favourite;
    if (!is_choice(visit->request, node))
        choice_at(visit->request, 0, &node);
    struct memory_node best = read_node(visit->space, node);
    /* Among this many, one has no record, and none is better than that. */
    for (size_t i = 0; i <= visit->space->node_count && choice_at(visit->request, i, &node); i++) {
        struct memory_node candidate = read_node(visit->space, node);
        if (is_better(visit, &candidate, &best))
            best = candidate;
    }
    return best;
}

static enum lease_outcome acquire(const struct visit *visit, struct memory_node *node)
{
    const struct lease_request *request = visit->request;
    for (size_t i = 0; i < visit->space->node_count; i++) {
        if (strcmp(visit->space->nodes[i].token, request->token) == 0) {
            *node = visit->space->nodes[i];
            node->mark_tick = max_i64(node->mark_tick, visit->limit);
            return LEASE_GRANTED;
        }
    }
    *node = pick_node(visit);
    if (!is_free(visit, node))
        return LEASE_TAKEN;
    node->start_tick = request->tick;
    if (obeys(visit, RULE_MARK))
        node->start_tick = max_i64(node->start_tick, node->mark_tick);
    if (obeys(visit, RULE_FLOOR))
        node->start_tick = max_i64(node->start_tick, visit->space->floor_tick);
    node->mark_tick = visit->limit;
    memcpy(node->token, request->token, TOKEN_SIZE);
    memcpy(node->holder, request->holder, HOLDER_SIZE);
    return node->start_tick < node->mark_tick ? LEASE_GRANTED : LEASE_EMPTY;
}

/* Reads the request's node if the asker holds it or, with `check` taken out, if anyone does. */
static bool read_held_node(const struct visit *visit, enum rule check, struct memory_node *node)
{
    const struct lease_request *request = visit->request;
    *node = read_node(visit->space, request->node);
    if (!node->token[0])
        return false;
    return !obeys(visit, check) || strcmp(node->token, request->token) == 0 ||
           strcmp(node->token, request->new_token) == 0;
}

static enum lease_outcome renew(const struct visit *visit, struct memory_node *node)
{
    if (!read_held_node(visit, RULE_RENEW_TOKEN, node))
        return LEASE_LOST;
    memcpy(node->token, visit->request->new_token, TOKEN_SIZE);
    node->mark_tick = max_i64(node->mark_tick, visit->limit);
    return LEASE_GRANTED;
}

static enum lease_outcome release(const struct visit *visit, struct memory_node *node)
{
    if (!read_held_node(visit, RULE_RELEASE_TOKEN, node))
        return LEASE_LOST;
    int64_t unused = visit->request->tick;
    if (obeys(visit, RULE_RELEASE_BOUND))
        unused = max_i64(unused, node->start_tick);
    node->token[0] = '\0';
    node->mark_tick = min_i64(node->mark_tick, unused);
    return LEASE_RELEASED;
}

static enum lease_outcome operate(const struct visit *visit, struct memory_node *node)
{
    if (visit->request->operation == LEASE_RELEASE)
        return release(visit, node);
    if (!agree_on_lease(visit))
        return LEASE_DIFFERS;
    return visit->request->operation == LEASE_RENEW ? renew(visit, node) : acquire(visit, node);
}

void memory_lease(struct memory_store *memory, const struct lease_request *request,
                  struct lease_reply *reply)
{
    int64_t now = floor_div(memory->now_ms - request->epoch_ms, request->tick_ms);
    struct visit visit = {memory, request, space_for(&memory->records, request), now,
                          now + request->lease_ms / request->tick_ms};
    allow_for_lost_writes(&visit);

    struct memory_node node = {0};
    enum lease_outcome outcome = operate(&visit, &node);
    if (outcome == LEASE_GRANTED || outcome == LEASE_RELEASED)
        write_node(visit.space, &node);

    /* What the contract does not promise stays 0, so that no generator comes to rely on it. */
    *reply = (struct lease_reply){.outcome = outcome,
                                  .now_ms = memory->now_ms,
                                  .floor_tick = visit.space->floor_tick,
                                  .lease_ms = visit.space->lease_ms};
    if (outcome == LEASE_GRANTED || outcome == LEASE_EMPTY || outcome == LEASE_TAKEN) {
        reply->node = node.node;
        reply->start_tick = node.start_tick;
        reply->mark_tick = node.mark_tick;
    }
    if (outcome == LEASE_TAKEN)
        memcpy(reply->holder, node.holder, HOLDER_SIZE);
}
