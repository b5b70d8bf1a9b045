/* What is refused before a generator is opened or its definition stored. */
#include "core/error.h"
#include "core/timetext.h"
#include "generator/generator.h"

/* With fewer, rounding to whole ticks would leave no time to renew. */
#define LEAST_LEASE_TICKS 8

static int check_snowflake(const struct config *config, int64_t now_ms, const struct store *store,
                           sleet_error *err)
{
    const struct layout *layout = &config->layout;
    if (now_ms < layout->epoch_ms)
        return error_set(
            err, SLEET_E_OPTION,
            "epoch %s is in the future; it must be no later than this host's clock, %s",
            time_text(layout->epoch_ms).text, time_text(now_ms).text);
    if (layout_tick_at(layout, now_ms) >= layout_end_tick(layout))
        return layout_refuse_full(layout, err);
    int64_t least_ms = LEAST_LEASE_TICKS * layout->tick_ms;
    if (store->shared && config->lease_ms < least_ms)
        return error_set(err, SLEET_E_OPTION, "lease=%s is under %d ticks; make it at least %s",
                         duration_text(config->lease_ms).text, LEAST_LEASE_TICKS,
                         duration_text(least_ms).text);
    return 0;
}

static int check_stamp(const struct config *config, const struct store *store, sleet_error *err)
{
    if (store->durable || config->stamp.unit == UNIT_SECOND)
        return 0;
    return error_set(err, SLEET_E_UNSUPPORTED,
                     "Redis can lose writes in a restart or failover, and stamps would then repeat "
                     "for the rest of the %s; end date-format with %%S, or use the local store or "
                     "PostgreSQL",
                     unit_name(config->stamp.unit));
}

static int check_sequence(const struct config *config, const struct store *store, sleet_error *err)
{
    if (!store->durable)
        return error_set(err, SLEET_E_UNSUPPORTED,
                         "Redis can lose writes in a restart or failover, and a sequence would "
                         "then repeat; use the local store or PostgreSQL");
    if (!config->name[0])
        return error_set(err, SLEET_E_OPTION,
                         "a sequence needs a name, so that a slip cannot restart it: make it with "
                         "sleet create NAME --kind sequence");
    return 0;
}

int generator_check(const struct config *config, const struct host *host, const struct store *store,
                    sleet_error *err)
{
    if (config->kind == SLEET_SNOWFLAKE)
        return check_snowflake(config, host_real_ms(host), store, err);
    return config->kind == SLEET_STAMP ? check_stamp(config, store, err)
                                       : check_sequence(config, store, err);
}
