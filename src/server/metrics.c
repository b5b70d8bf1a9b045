#include "metrics.h"

#include <inttypes.h>

#include "failure.h"
#include "issue/readiness.h"
#include "issue/registry.h"
#include "loop.h"
#include "net/client.h"
#include "usage/program.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* More than the library has codes; a later one is counted with the last. */
#define CODE_COUNT 32

static const char *const protocol_names[PROTOCOL_COUNT] = {"http", "resp"};

static const char *const refusal_names[REFUSAL_COUNT] = {
    [REFUSAL_CONNECTIONS] = "too_many_connections", [REFUSAL_IDLE] = "idle",
    [REFUSAL_SLOW_REQUEST] = "slow_request",        [REFUSAL_UNREAD_REPLIES] = "unread_replies",
    [REFUSAL_BAD_REQUEST] = "bad_request",          [REFUSAL_TOKEN] = "unauthorized",
};

static const int64_t bucket_us[] = {10,     25,      50,      100,     250,     500,    1000,
                                    2500,   5000,    10000,   25000,   50000,   100000, 250000,
                                    500000, 1000000, 2500000, 5000000, 10000000};

static const struct generator_metric {
    sleet_stat_id stat;
    bool in_ms;
    const char *name, *type, *help;
} generator_metrics[] = {
    {SLEET_STAT_ISSUED, false, "sleet_ids_issued_total", "counter", "IDs issued."},
    {SLEET_STAT_WAITS, false, "sleet_ceiling_waits_total", "counter",
     "Sleeps because a tick or a period was used up."},
    {SLEET_STAT_STORE_WAITS, false, "sleet_store_waits_total", "counter",
     "Calls that had to wait for a grant or a block."},
    {SLEET_STAT_ROLLBACKS, false, "sleet_clock_rollbacks_total", "counter",
     "Times that the clock was seen to go back."},
    {SLEET_STAT_RENEWALS, false, "sleet_renewals_total", "counter",
     "Grants and blocks received from a shared store."},
    {SLEET_STAT_RENEWALS_FAILED, false, "sleet_renewals_failed_total", "counter",
     "Requests for a grant or a block that failed."},
    {SLEET_STAT_LEAD_MS, true, "sleet_lead_seconds", "gauge",
     "How far the time in a snowflake is ahead of the clock."},
    {SLEET_STAT_LEASE_LEFT_MS, true, "sleet_lease_left_seconds", "gauge",
     "Time until the grant from a shared store ends."},
    {SLEET_STAT_NODE, false, "sleet_node", "gauge", "The node fields as one number."},
};

static struct requests {
    uint64_t by_code[CODE_COUNT];
    uint64_t by_duration[LENGTH(bucket_us) + 1];
    double seconds;
} requests[PROTOCOL_COUNT];

static uint64_t refusals[REFUSAL_COUNT];

void metrics_request(enum protocol protocol, const sleet_error *err, int64_t start_ns)
{
    struct requests *counts = &requests[protocol];
    int64_t duration_ns = loop_now_ns() - start_ns;
    size_t bucket = 0;
    while (bucket < LENGTH(bucket_us) && duration_ns > bucket_us[bucket] * 1000)
        bucket++;
    counts->by_duration[bucket]++;
    counts->seconds += (double)duration_ns * 1e-9;
    int code = err ? err->code : SLEET_OK;
    counts->by_code[code < CODE_COUNT ? code : CODE_COUNT - 1]++;
}

void metrics_refuse(enum refusal refusal, const char *why)
{
    static int64_t logged_ns[REFUSAL_COUNT];
    refusals[refusal]++;
    if (why && worth_logging(&logged_ns[refusal]))
        complain("refused a client (%" PRIu64 " so far): %s", refusals[refusal], why);
}

static void describe(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* Only open generators get a label, and their names need no escaping. */
static void write_generators(struct buffer *out, const struct generator_metric *metric)
{
    describe(out, metric->name, metric->type, metric->help);
    for (struct source *source = NULL; (source = registry_next(source));) {
        int64_t value = sleet_stat(source->generator, metric->stat);
        if (value < 0)
            continue;
        buffer_printf(out, "%s{generator=\"%s\"} ", metric->name, source->name);
        if (metric->in_ms)
            buffer_printf(out, "%.3f\n", (double)value / 1000);
        else
            buffer_printf(out, "%" PRId64 "\n", value);
    }
}

static void write_results(struct buffer *out)
{
    const char *name = "sleet_requests_total";
    describe(out, name, "counter", "Requests for IDs, by their error code or ok.");
    for (int i = 0; i < PROTOCOL_COUNT; i++)
        for (int code = 0; code < CODE_COUNT; code++)
            if (code == SLEET_OK || requests[i].by_code[code])
                buffer_printf(out, "%s{protocol=\"%s\",result=\"%s\"} %" PRIu64 "\n", name,
                              protocol_names[i], sleet_error_name(code), requests[i].by_code[code]);
}

static void write_histogram(struct buffer *out, const char *name, enum protocol protocol)
{
    const struct requests *counts = &requests[protocol];
    const char *label = protocol_names[protocol];
    uint64_t total = 0;
    for (size_t i = 0; i < LENGTH(bucket_us); i++)
        buffer_printf(out, "%s_bucket{protocol=\"%s\",le=\"%g\"} %" PRIu64 "\n", name, label,
                      (double)bucket_us[i] / 1e6, total += counts->by_duration[i]);
    total += counts->by_duration[LENGTH(bucket_us)];
    buffer_printf(out, "%s_bucket{protocol=\"%s\",le=\"+Inf\"} %" PRIu64 "\n", name, label, total);
    buffer_printf(out, "%s_sum{protocol=\"%s\"} %.9f\n", name, label, counts->seconds);
    buffer_printf(out, "%s_count{protocol=\"%s\"} %" PRIu64 "\n", name, label, total);
}

static void write_durations(struct buffer *out)
{
    const char *name = "sleet_request_duration_seconds";
    describe(out, name, "histogram", "Time from reading a request for IDs to having its reply.");
    write_histogram(out, name, PROTOCOL_HTTP);
    write_histogram(out, name, PROTOCOL_RESP);
}

static void write_server(struct buffer *out)
{
    describe(out, "sleet_build_info", "gauge", "The server's version.");
    buffer_printf(out, "sleet_build_info{version=\"%s\"} 1\n", sleet_version());
    describe(out, "sleet_ready", "gauge", "1 if the default generator can issue IDs.");
    buffer_printf(out, "sleet_ready %d\n", readiness_last());
    describe(out, "sleet_connections", "gauge", "Open connections.");
    buffer_printf(out, "sleet_connections %zu\n", clients_count());
    describe(out, "sleet_refusals_total", "counter", "Requests and connections turned away.");
    for (int i = 0; i < REFUSAL_COUNT; i++)
        buffer_printf(out, "sleet_refusals_total{reason=\"%s\"} %" PRIu64 "\n", refusal_names[i],
                      refusals[i]);
}

void metrics_write(struct buffer *out)
{
    write_server(out);
    write_results(out);
    write_durations(out);
    for (size_t i = 0; i < LENGTH(generator_metrics); i++)
        write_generators(out, &generator_metrics[i]);
}
