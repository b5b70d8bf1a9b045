/* Snowflake IDs: choosing, by the clock, which granted tick to use. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/timetext.h"
#include "generator/grant.h"
#include "generator/window.h"
#include "os/cycles.h"

struct snowflake {
    sleet generator;
    _Alignas(CACHE_LINE) struct window window;
    int64_t end_tick;

    /* Under the guard. */
    struct grantor *grantor;
    uint64_t node;      /* the one that the cursor's tick was opened for */
    int64_t clock_tick; /* at the last reading */
    bool behind;        /* whether that was a rollback */
};

/* One try, made under the guard. */
struct attempt {
    struct reading reading;
    int64_t now_ms, now_tick;
    int64_t behind_ms; /* the size of a rollback; 0 or less without one */
    struct grant grant;
    int64_t tick; /* that was to be used */
    int64_t sleep_ns;
};

enum verdict { TAKEN, RETRY, NEEDS_GRANT, NEEDS_SLEEP, ROLLED_BACK, TIME_IS_FULL };

static const struct config *config_of(const struct snowflake *snowflake)
{
    return &snowflake->generator.scheme.config;
}

static void read_clock(struct snowflake *snowflake, struct attempt *attempt)
{
    /* Loaded first: a higher reading that another thread stores later is no rollback. */
    int64_t seen_ms = (int64_t)atomic_load(&snowflake->window.cursor->seen_ms);
    attempt->reading = window_read(&snowflake->window, snowflake->generator.host);
    attempt->now_ms = floor_div(attempt->reading.real_ns, NS_PER_MS);
    attempt->now_tick = layout_tick_at(&config_of(snowflake)->layout, attempt->now_ms);
    attempt->behind_ms = seen_ms - attempt->now_ms;
    if (attempt->behind_ms > 0 && !snowflake->behind)
        generator_count(&snowflake->generator, SLEET_STAT_ROLLBACKS);
    snowflake->behind = attempt->behind_ms > 0;
}

static int64_t left_of_clock_tick_ns(const struct snowflake *snowflake,
                                     const struct attempt *attempt)
{
    int64_t end_ms = layout_time_of(&config_of(snowflake)->layout, attempt->now_tick + 1);
    return end_ms * NS_PER_MS - attempt->reading.real_ns;
}

/*
 * A cursor that is well ahead of the clock takes one tick for each that the monotonic clock
 * counts. The due times lie on a grid, so that oversleeping loses no throughput.
 */
static enum verdict keep_pace(struct snowflake *snowflake, struct attempt *attempt)
{
    _Atomic int64_t *shared_due = &snowflake->window.cursor->due_ns;
    int64_t tick_ns = config_of(snowflake)->layout.tick_ms * NS_PER_MS;
    int64_t due_ns = atomic_load(shared_due);
    int64_t now_ns = snowflake->generator.host->mono_ns(snowflake->generator.host);
    /* One that is further off than a tick is from before a reboot. */
    if (due_ns > now_ns && due_ns <= now_ns + tick_ns) {
        attempt->sleep_ns = due_ns - now_ns;
        return NEEDS_SLEEP;
    }
    bool on_grid = due_ns <= now_ns && due_ns > now_ns - tick_ns;
    int64_t next_ns = (on_grid ? due_ns : now_ns) + tick_ns;
    return atomic_compare_exchange_strong(shared_due, &due_ns, next_ns) ? TAKEN : RETRY;
}

static enum verdict may_advance(struct snowflake *snowflake, struct attempt *attempt)
{
    const struct config *config = config_of(snowflake);
    int64_t excess =
        attempt->tick - attempt->now_tick - config->max_lead_ms / config->layout.tick_ms;
    if (excess <= 0)
        return TAKEN;
    if (excess > 1)
        return keep_pace(snowflake, attempt);
    attempt->sleep_ns = left_of_clock_tick_ns(snowflake, attempt);
    return NEEDS_SLEEP;
}

static uint64_t scatter(const struct attempt *attempt, int64_t tick)
{
    return hash_number(hash_number(attempt->grant.node) + (uint64_t)tick);
}

/* Under full load a tick starts at 0, so that spreading costs nothing then. */
static uint64_t first_sequence(const struct snowflake *snowflake, const struct attempt *attempt,
                               bool after_full_tick)
{
    uint64_t quarter = snowflake->window.per_tick / 4;
    if (!config_of(snowflake)->spread || after_full_tick || quarter == 0)
        return 0;
    return scatter(attempt, attempt->tick) % quarter;
}

/* A leading cursor stays on one tick, where counting plainly would split pairs into even and odd.
 */
static uint64_t next_sequence(const struct snowflake *snowflake, const struct attempt *attempt,
                              uint64_t sequence)
{
    bool idled = attempt->now_tick > snowflake->clock_tick + 1;
    if (!config_of(snowflake)->spread || !idled || attempt->tick == attempt->now_tick ||
        sequence + 1 >= snowflake->window.per_tick)
        return sequence;
    return sequence + scatter(attempt, attempt->now_tick) % 2;
}

/* Sets attempt->tick, and tells whether the cursor is on that tick already. */
static bool choose_tick(const struct snowflake *snowflake, struct attempt *attempt, int64_t tick,
                        uint64_t sequence)
{
    int64_t lowest = max_i64(attempt->now_tick, attempt->grant.start_tick);
    bool stays = tick >= lowest && sequence < snowflake->window.per_tick &&
                 attempt->grant.node == snowflake->node;
    attempt->tick = stays ? tick : max_i64(lowest, tick + 1);
    return stays;
}

static void publish(struct snowflake *snowflake, const struct attempt *attempt, uint64_t base_id)
{
    snowflake->node = attempt->grant.node;
    snowflake->clock_tick = attempt->now_tick;
    raise_word(&snowflake->window.cursor->seen_ms, (uint64_t)max_i64(attempt->now_ms, 0));
    window_open(&snowflake->window, base_id, &attempt->reading,
                left_of_clock_tick_ns(snowflake, attempt));
}

static enum verdict try_take(struct snowflake *snowflake, size_t count, struct attempt *attempt,
                             struct run *run)
{
    struct window *window = &snowflake->window;
    uint64_t position = atomic_load(&window->cursor->position);
    int64_t tick = (int64_t)(position >> window->count_bits);
    uint64_t sequence = position & low_bits(window->count_bits);
    bool stays = choose_tick(snowflake, attempt, tick, sequence);
    if (attempt->tick >= snowflake->end_tick)
        return TIME_IS_FULL;
    if (attempt->tick >= attempt->grant.end_tick)
        return NEEDS_GRANT;
    if (count == 0)
        return TAKEN;
    enum verdict verdict = stays ? TAKEN : may_advance(snowflake, attempt);
    if (verdict != TAKEN)
        return verdict;
    sequence = stays ? next_sequence(snowflake, attempt, sequence)
                     : first_sequence(snowflake, attempt,
                                      sequence >= window->per_tick && attempt->tick == tick + 1);
    run->count = at_most(count, window->per_tick - sequence);
    uint64_t after = (uint64_t)attempt->tick << window->count_bits | (sequence + run->count);
    /* Leaving a tick, it does not matter how many more were taken from it meanwhile. */
    while (!atomic_compare_exchange_strong(&window->cursor->position, &position, after)) {
        if (stays || (int64_t)(position >> window->count_bits) != tick)
            return RETRY;
    }
    uint64_t base_id =
        layout_pack(&config_of(snowflake)->layout, attempt->tick, attempt->grant.node);
    run->first = base_id | sequence << window->sequence_shift;
    run->step = UINT64_C(1) << window->sequence_shift;
    publish(snowflake, attempt, base_id);
    return TAKEN;
}

static enum verdict attempt_take(struct snowflake *snowflake, size_t count, struct attempt *attempt,
                                 struct run *run)
{
    enum verdict verdict = RETRY;
    guard_lock(&snowflake->generator.guard);
    while (verdict == RETRY) {
        read_clock(snowflake, attempt);
        attempt->grant = snowflake->grantor->ops->current(snowflake->grantor);
        if (snowflake->behind && config_of(snowflake)->on_rollback != ROLLBACK_CONTINUE)
            verdict = ROLLED_BACK;
        else
            verdict = try_take(snowflake, count, attempt, run);
    }
    /* Else each call that is turned away would still push the cursor on. */
    if (verdict != TAKEN)
        window_close(&snowflake->window);
    guard_unlock(&snowflake->generator.guard);
    return verdict;
}

static int await_tick(sleet *generator, int64_t ns, struct call *call, sleet_error *err)
{
    int code = call_sleep(generator, call, ns, err);
    if (!code)
        generator_count(generator, SLEET_STAT_WAITS);
    if (code != SLEET_E_TIMEOUT)
        return code;
    const sleet_info *info = &generator->scheme.info;
    return error_set(err, SLEET_E_TIMEOUT,
                     "a node makes %" PRIu64 " IDs in %s, and waiting for more would pass "
                     "timeout=%s; ask for fewer at once, or raise timeout or max-lead",
                     info->per_tick, duration_text(info->tick_ms).text,
                     duration_text(call->deadline.timeout_ms).text);
}

static int await_clock(sleet *generator, int64_t behind_ms, struct call *call, sleet_error *err)
{
    const struct config *config = &generator->scheme.config;
    if (config->on_rollback == ROLLBACK_FAIL)
        return error_set(err, SLEET_E_CLOCK,
                         "the clock went back by %" PRId64 " ms, and on-rollback is fail; "
                         "on-rollback=continue would carry on safely",
                         behind_ms);
    int code = behind_ms > config->timeout_ms
                   ? SLEET_E_TIMEOUT
                   : call_sleep(generator, call, behind_ms * NS_PER_MS, err);
    if (code != SLEET_E_TIMEOUT)
        return code;
    return error_set(err, SLEET_E_CLOCK,
                     "the clock went back by %" PRId64 " ms, and waiting for it would pass "
                     "timeout=%s; on-rollback=continue would carry on safely",
                     behind_ms, duration_text(config->timeout_ms).text);
}

static int take(sleet *generator, size_t count, struct run *run, struct call *call,
                sleet_error *err)
{
    struct snowflake *snowflake = (struct snowflake *)generator;
    struct grantor *grantor = snowflake->grantor;
    int code = 0;
    while (!code) {
        struct attempt attempt;
        switch (attempt_take(snowflake, count, &attempt, run)) {
        case NEEDS_GRANT:
            code = grantor->ops->extend(grantor, &attempt.grant, attempt.tick, call, err);
            break;
        case NEEDS_SLEEP:
            code = await_tick(generator, attempt.sleep_ns, call, err);
            break;
        case ROLLED_BACK:
            code = await_clock(generator, attempt.behind_ms, call, err);
            break;
        case TIME_IS_FULL:
            return layout_refuse_full(&config_of(snowflake)->layout, err);
        default:
            return 0;
        }
    }
    return code;
}

static int next_by_cycles(sleet *generator, uint64_t *id, unsigned flags, sleet_error *err)
{
    if (!window_take(&((struct snowflake *)generator)->window, cycles_now(), WINDOW_MOST_CYCLES,
                     id))
        return generator_next(generator, id, flags, err);
    tally_add(&generator->issued, 1);
    return 0;
}

static int next_by_clock(sleet *generator, uint64_t *id, unsigned flags, sleet_error *err)
{
    uint64_t now_ns = (uint64_t)generator->host->real_ns(generator->host);
    if (!window_take(&((struct snowflake *)generator)->window, now_ns, NS_PER_MS, id))
        return generator_next(generator, id, flags, err);
    tally_add(&generator->issued, 1);
    return 0;
}

static int64_t gauge(sleet *generator, sleet_stat_id which)
{
    struct grantor *grantor = ((struct snowflake *)generator)->grantor;
    const struct layout *layout = &generator->scheme.config.layout;
    struct grant grant = grantor->ops->current(grantor);
    int64_t tick = max_i64(cursor_tick(grantor), grant.start_tick);
    int64_t now_ms = host_real_ms(generator->host);
    if (which == SLEET_STAT_LEAD_MS)
        return max_i64(layout_time_of(layout, tick) - now_ms, 0);
    if (which == SLEET_STAT_LEASE_LEFT_MS && generator->store->shared)
        return max_i64(layout_time_of(layout, grant.end_tick) - now_ms, 0);
    return which == SLEET_STAT_NODE && grant.node != NO_NODE ? (int64_t)grant.node : -1;
}

static void in_child(sleet *generator)
{
    struct snowflake *snowflake = (struct snowflake *)generator;
    if (!snowflake->grantor || !snowflake->grantor->ops->in_child)
        return;
    window_close(&snowflake->window);
    snowflake->node = NO_NODE;
    snowflake->grantor->ops->in_child(snowflake->grantor);
}

static void close_snowflake(sleet *generator)
{
    struct snowflake *snowflake = (struct snowflake *)generator;
    struct grantor *grantor = snowflake->grantor;
    if (!grantor)
        return;
    grantor->ops->close(grantor);
    guard_lock(&generator->guard);
    snowflake->grantor = NULL;
    guard_unlock(&generator->guard);
    free(grantor);
}

/* So that a held node or a dead store shows when the generator is opened. */
static int await_first_grant(struct snowflake *snowflake, sleet_error *err)
{
    struct grantor *grantor = snowflake->grantor;
    struct call call = {.waited_for_store = true};
    for (;;) {
        guard_lock(&snowflake->generator.guard);
        struct grant grant = grantor->ops->current(grantor);
        guard_unlock(&snowflake->generator.guard);
        if (grant.node != NO_NODE)
            return 0;
        int code = grantor->ops->extend(grantor, &grant, 0, &call, err);
        if (code)
            return code;
    }
}

static int start(sleet *generator, sleet_error *err)
{
    struct snowflake *snowflake = (struct snowflake *)generator;
    struct window *window = &snowflake->window;
    window_init(window, &config_of(snowflake)->layout, generator->host);
    snowflake->end_tick = layout_end_tick(&config_of(snowflake)->layout);
    generator->next = window->by_cycles ? next_by_cycles : next_by_clock;
    struct grantor *grantor = NULL;
    int code = generator->store->shared
                   ? leased_grantor_open(generator, window->count_bits, &grantor, err)
                   : local_grantor_open(generator, window->count_bits, &grantor, err);
    if (code)
        return code;
    guard_lock(&generator->guard);
    snowflake->grantor = grantor;
    snowflake->node = grantor->ops->current(grantor).node;
    window->cursor = grantor->cursor;
    guard_unlock(&generator->guard);
    return await_first_grant(snowflake, err);
}

const struct generator_class snowflake_class = {
    sizeof(struct snowflake), {take, gauge, in_child, close_snowflake}, start};
