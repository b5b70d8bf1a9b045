/* Stamps: the store reads its own clock and advances the counter in one step. */
#include <inttypes.h>

#include "core/error.h"
#include "core/timetext.h"
#include "generator/generator.h"
#include "store/local/local.h"

/* With periods of a second the local ceiling is this many ahead: less than a reboot takes. */
#define CEILING_PERIODS 5

/* With longer ones, a reboot skips at most this share of a period's counts. */
#define CEILING_SHARE 16

struct stamp {
    sleet generator;
    struct state_file file;   /* the local store's counter */
    _Atomic uint64_t reached; /* shared stores: the highest position received */
};

static const struct stamp_format *format_of(const struct stamp *stamp)
{
    return &stamp->generator.scheme.config.stamp;
}

static int raise_ceiling(struct stamp *stamp, uint64_t needed, struct call *call, sleet_error *err)
{
    const struct stamp_format *format = format_of(stamp);
    uint64_t start = needed - needed % format->radix;
    int code = call_may_wait(&stamp->generator, call, err);
    if (code)
        return code;
    if (format->unit == UNIT_SECOND)
        return state_file_raise(&stamp->file, start + CEILING_PERIODS * format->radix, err);
    return local_make_room(&stamp->file, needed, format->capacity / CEILING_SHARE,
                           start + format->capacity, err);
}

/* What store.h asks of `stamp`, on a mapped counter. */
static int step_locally(struct stamp *stamp, const struct stamp_request *request,
                        struct stamp_reply *reply, struct call *call, sleet_error *err)
{
    const struct stamp_format *format = format_of(stamp);
    const struct host *host = stamp->generator.host;
    _Atomic uint64_t *counter = &state_file_cursor(&stamp->file)->position;
    *reply = (struct stamp_reply){.now_ms = host_real_ms(host)};
    uint64_t now = (uint64_t)max_i64(stamp_period_at(format, reply->now_ms), 0) * format->radix;
    for (;;) {
        uint64_t old = atomic_load(counter);
        uint64_t position = old > now ? old : now;
        uint64_t taken = position % format->radix;
        reply->period = (int64_t)(position / format->radix);
        reply->outcome = taken + request->least > format->capacity ? STAMP_FULL : STAMP_TAKEN;
        int code = stamp_check_period(format, reply->period, SLEET_E_EXHAUSTED, err);
        if (code || reply->outcome == STAMP_FULL)
            return code;
        reply->first = taken + 1;
        reply->count = at_most(request->most, format->capacity - taken);
        if (position + reply->count > state_file_ceiling(&stamp->file))
            code = raise_ceiling(stamp, position + reply->count, call, err);
        if (code || atomic_compare_exchange_weak(counter, &old, position + reply->count))
            return code;
    }
}

static int refuse_offset(const struct stamp *stamp, int32_t stored_s, sleet_error *err)
{
    return error_set(err, SLEET_E_CONFLICT,
                     "these stamps are counted at utc-offset=%s, not %s; a second offset would "
                     "write some times twice",
                     offset_text(stored_s).text, offset_text(format_of(stamp)->offset_s).text);
}

static int step_remotely(struct stamp *stamp, const struct stamp_request *request,
                         struct stamp_reply *reply, struct call *call, sleet_error *err)
{
    const struct stamp_format *format = format_of(stamp);
    struct store *store = stamp->generator.store;
    uint64_t reached = atomic_load(&stamp->reached);
    int code = call_may_wait(&stamp->generator, call, err);
    if (!code)
        code = store->ops->stamp(store, request, reply, &call->deadline, err);
    if (code)
        return code;
    if (reply->outcome == STAMP_OFFSET_DIFFERS)
        return refuse_offset(stamp, reply->offset_s, err);
    code = stamp_check_period(format, reply->period, SLEET_E_EXHAUSTED, err);
    if (code || reply->outcome == STAMP_FULL || reply->count == 0)
        return code;
    uint64_t position = (uint64_t)reply->period * format->radix + reply->first;
    if (position <= reached)
        return error_set(err, SLEET_E_DAMAGED,
                         "store %s offered a stamp that it has given before: it has lost writes",
                         store->label);
    raise_word(&stamp->reached, position + reply->count - 1);
    return 0;
}

static int await_period(struct stamp *stamp, size_t count, const struct stamp_reply *reply,
                        struct call *call, sleet_error *err)
{
    const struct stamp_format *format = format_of(stamp);
    int64_t next_ms = stamp_time_of(format, reply->period + 1);
    int64_t wait_ms = next_ms - reply->now_ms;
    int code = wait_ms > stamp->generator.scheme.config.timeout_ms
                   ? SLEET_E_TIMEOUT
                   : call_sleep(&stamp->generator, call, max_i64(wait_ms, 1) * NS_PER_MS, err);
    if (!code)
        generator_count(&stamp->generator, SLEET_STAT_WAITS);
    if (code != SLEET_E_TIMEOUT)
        return code;
    /* A store that may have forgotten closes its second, and tells only the first caller why. */
    if (stamp->generator.store->shared && format->unit == UNIT_SECOND)
        return error_set(err, reply->forgot ? SLEET_E_TIMEOUT : SLEET_E_EXHAUSTED,
                         "%sthe store is new or may have forgotten, so stamps resume at %s, "
                         "after the timeout",
                         reply->forgot ? "" : "this second's counter is full (see digits), or ",
                         time_text(next_ms).text);
    return error_set(err, SLEET_E_EXHAUSTED,
                     "the counter is full: %zu more would pass this %s's %" PRIu64
                     " (digits=%u), and the next %s starts at %s, after the timeout",
                     count ? count : 1, unit_name(format->unit), format->capacity, format->digits,
                     unit_name(format->unit), time_text(next_ms).text);
}

static int take(sleet *generator, size_t count, struct run *run, struct call *call,
                sleet_error *err)
{
    struct stamp *stamp = (struct stamp *)generator;
    const struct stamp_format *format = format_of(stamp);
    /* The next second is near, so a batch may span two. In a longer period it is all or nothing. */
    bool whole = format->unit != UNIT_SECOND;
    if (whole && count > format->capacity)
        return error_set(err, SLEET_E_EXHAUSTED,
                         "%zu stamps are more than the %" PRIu64 " that one %s holds (digits=%u)",
                         count, format->capacity, unit_name(format->unit), format->digits);
    struct stamp_request request = {.key = generator->key,
                                    .named = generator->scheme.info.name != NULL,
                                    .description = generator->description,
                                    .unit = format->unit,
                                    .offset_s = format->offset_s,
                                    .capacity = format->capacity,
                                    .least = whole ? count : count > 0,
                                    .most = at_most(count, format->capacity)};
    for (;;) {
        struct stamp_reply reply;
        int code = generator->store->shared ? step_remotely(stamp, &request, &reply, call, err)
                                            : step_locally(stamp, &request, &reply, call, err);
        if (code)
            return code;
        *run = (struct run){reply.first, 1, reply.count, reply.period};
        /* A check takes none, so it is never told FULL; yet a used-up day is not ready. */
        bool used_up = count == 0 && whole && reply.first > format->capacity;
        if (reply.outcome == STAMP_TAKEN && !used_up)
            return 0;
        code = await_period(stamp, count, &reply, call, err);
        if (code)
            return code;
    }
}

static void close_stamp(sleet *generator)
{
    state_file_close(&((struct stamp *)generator)->file);
}

static int start(sleet *generator, struct call *call, sleet_error *err)
{
    struct stamp *stamp = (struct stamp *)generator;
    if (generator->store->shared) {
        /* So that a dead store or another offset shows when the generator is opened. */
        struct run none;
        sleet_error why;
        int code = take(generator, 0, &none, call, &why);
        return code && code != SLEET_E_EXHAUSTED ? error_copy(err, &why) : 0;
    }
    const struct stamp_format *format = format_of(stamp);
    struct local_entry entry = {generator->scheme.info.name ? PAGE_NAME : PAGE_STAMP,
                                generator->key, generator->description,
                                (uint64_t)(int64_t)format->offset_s, format->radix};
    int made = 0;
    int code = local_attach(generator->store, &entry, &stamp->file, &made, err);
    if (!code && entry.type == PAGE_STAMP && stamp->file.page->header.value != entry.value)
        return refuse_offset(stamp, (int32_t)stamp->file.page->header.value, err);
    return code;
}

const struct generator_class stamp_class = {
    sizeof(struct stamp), {.take = take, .close = close_stamp}, start};
