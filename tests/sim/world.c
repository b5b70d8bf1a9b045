#include "sim/world.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/chance.h"
#include "sim/promises.h"
#include "sim/storm.h"

#define START_NS (INT64_C(1798761590) * NS_PER_S) /* ten seconds before a new year */

struct world world;

bool world_suffers(enum fault fault)
{
    return world.stormy && scenario_has(&world.scenario, fault);
}

int64_t world_store_ns(void)
{
    int64_t now_ns = clock_real_ns(&world.store_clock);
    world.store_highest_ns = max_i64(world.store_highest_ns, now_ns);
    world.store.now_ms = now_ns / NS_PER_MS;
    return now_ns;
}

void world_trace(const struct process *process, const char *format, ...)
{
    int64_t now_us = scheduler_now_ns() / 1000;
    printf("%8" PRId64 ".%03" PRId64 " ms  ", now_us / 1000, now_us % 1000);
    if (process)
        printf("host%d  ", process->machine.number);
    else
        printf("store  ");
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

void world_fail(const struct process *process, const char *format, ...)
{
    if (world_failed())
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(world.result.failure, sizeof world.result.failure, format, arguments);
    va_end(arguments);
    TRACE(process, "FAILURE: %s", world.result.failure);
    world.trial.tracing = false;
}

bool world_failed(void)
{
    return world.result.failure[0];
}

void world_abort(const char *reason)
{
    printf("seed %" PRIu64 ": %s\n", world.trial.seed, reason);
    fflush(stdout);
    _Exit(1);
}

void *world_allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        world_abort("out of memory");
    return memory;
}

void world_define_name(void)
{
    if (!world.scenario.name)
        return;
    struct definition definition = {.name = world.scenario.name,
                                    .text = sleet_scheme_info(world.scheme)->definition,
                                    .kind = world.scenario.kind,
                                    .offset_s = world.scenario.offset_s,
                                    .start = world.scenario.start};
    char stored[SLEET_DEFINITION_SIZE];
    world.store.store.ops->define(&world.store.store, &definition, stored, NULL, NULL);
}

static void direct(void *unused)
{
    int64_t start_ns = START_NS + chance_between(0, NS_PER_S);
    world.store_clock.offset_ns = start_ns;
    for (int i = 0; i < world.scenario.processes; i++)
        process_init(&world.processes[i], i + 1, start_ns);
    world_define_name();

    /* Most runs are not the store's first use, whose floor would hide an undue lead. */
    if (!chance_one_in(4)) {
        process_visit_once(&world.processes[0]);
        task_sleep(world.scenario.span_ns + world.scenario.tick_ns);
        promises_note_steady_start();
    }
    world.stormy = true;
    for (int i = 0; i < world.scenario.processes; i++)
        process_start(&world.processes[i]);
    storm_blow();
}

struct result world_run(struct trial trial)
{
    world = (struct world){.trial = trial};
    clearenv(); /* no SLEET_* variable may change what a seed means */
    chance_seed(trial.seed);
    scenario_choose(&world.scenario, trial.seed);
    if (trial.tracing)
        scenario_describe(&world.scenario);

    sleet_error err;
    world.scheme = sleet_scheme_open(world.scenario.shape.list, &err);
    if (!world.scheme)
        world_abort(err.message);
    memory_store_init(&world.store);
    world.store.removed = trial.removed;
    promises_reset();

    scheduler_run(direct, NULL);
    sleet_scheme_close(world.scheme);
    return world.result;
}
