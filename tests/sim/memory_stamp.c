/* The four steps of a stamp request in store.h. */
#include "sim/memory_store.h"

/* Steps 2 and 3. Returns whether the store may have forgotten. */
static bool move_period(const struct memory_store *memory, struct memory_counter *counter,
                        const struct stamp_request *request)
{
    int64_t now = period_at(request->unit, floor_div(memory->now_ms, MS_PER_S) + request->offset_s);
    bool forgot = request->unit == UNIT_SECOND && counter->incarnation != memory->incarnation &&
                  memory->removed != RULE_STAMP_WAIT;
    counter->incarnation = memory->incarnation;
    if (forgot) {
        counter->period = max_i64(counter->period, now);
        counter->count = request->capacity;
    }
    if (memory->removed == RULE_STAMP_PERIOD ? now != counter->period : now > counter->period) {
        counter->period = now;
        counter->count = 0;
    }
    return forgot;
}

void memory_stamp(const struct memory_store *memory, struct memory_counter *counter,
                  const struct stamp_request *request, struct stamp_reply *reply)
{
    *reply = (struct stamp_reply){.outcome = STAMP_OFFSET_DIFFERS,
                                  .now_ms = memory->now_ms,
                                  .offset_s = counter->offset_s,
                                  .period = counter->period};
    if (counter->offset_s != request->offset_s)
        return;
    bool forgot = move_period(memory, counter, request);
    reply->period = counter->period;

    uint64_t left = counter->count < request->capacity ? request->capacity - counter->count : 0;
    if (left < request->least) {
        reply->outcome = STAMP_FULL;
        reply->forgot = forgot;
        return;
    }
    reply->outcome = STAMP_TAKEN;
    reply->first = counter->count + 1;
    reply->count = left < request->most ? left : request->most;
    counter->count += reply->count;
}
