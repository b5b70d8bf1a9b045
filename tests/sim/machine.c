#include "sim/machine.h"

#include <stdio.h>
#include <stdlib.h>

#include "sim/chance.h"
#include "sim/world.h"

#define LONGEST_PAUSE_NS (1000000 * NS_PER_S)
#define SPURIOUS_WAKE_ONE_IN 32

struct host_thread {
    void *(*body)(void *);
    void *argument;
    atomic_uint running;
};

int64_t clock_mono_ns(const struct clock *clock)
{
    int64_t passed_ns = scheduler_now_ns() - clock->since_ns;
    return clock->mono_ns + passed_ns + passed_ns * clock->drift_per_mille / 1000;
}

int64_t clock_real_ns(const struct clock *clock)
{
    return clock_mono_ns(clock) + clock->offset_ns;
}

void clock_step(struct clock *clock, int64_t by_ns)
{
    clock->offset_ns += by_ns;
    clock->steps++;
}

void clock_set_drift(struct clock *clock, int64_t per_mille)
{
    clock->mono_ns = clock_mono_ns(clock);
    clock->since_ns = scheduler_now_ns();
    clock->drift_per_mille = per_mille;
}

static struct machine *machine_of(const struct host *host)
{
    return (struct machine *)host;
}

/* A reading may be old by the time that its thread uses it. */
static int64_t after_a_while(int64_t reading_ns)
{
    task_may_be_preempted();
    return reading_ns;
}

static int64_t read_real(const struct host *host)
{
    return after_a_while(clock_real_ns(&machine_of(host)->clock));
}

static int64_t read_mono(const struct host *host)
{
    return after_a_while(clock_mono_ns(&machine_of(host)->clock));
}

static void pause_on(const struct host *host, atomic_uint *word, unsigned seen, int64_t ns)
{
    task_may_be_preempted();
    if (*word != seen)
        return;
    ns = min_i64(ns, LONGEST_PAUSE_NS) * 1000 / (1000 + machine_of(host)->clock.drift_per_mille);
    task_pause(word, chance_one_in(SPURIOUS_WAKE_ONE_IN) ? ns / 2 : ns);
}

static void wake(const struct host *host, atomic_uint *word)
{
    task_wake(word);
}

static int fill_randomly(const struct host *host, void *bytes, size_t size, sleet_error *err)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)bytes)[i] = (unsigned char)chance_bits();
    return 0;
}

static void run_thread(void *argument)
{
    struct host_thread *thread = argument;
    thread->body(thread->argument);
    thread->running = 0;
    task_wake(&thread->running);
}

static int spawn(const struct host *host, void *(*body)(void *), void *argument,
                 struct host_thread **thread, sleet_error *err)
{
    *thread = world_allocate(sizeof **thread);
    **thread = (struct host_thread){body, argument, 1};
    task_start(&machine_of(host)->crew, run_thread, *thread);
    task_may_be_preempted();
    return 0;
}

static void join(const struct host *host, struct host_thread *thread)
{
    task_await_zero(&thread->running);
    free(thread);
}

static void identify(const struct host *host, char *text, size_t size)
{
    snprintf(text, size, "host%d pid 1", machine_of(host)->number);
}

static bool trusts_cycles(const struct host *host)
{
    return false;
}

void machine_init(struct machine *machine, int number, int64_t real_ns)
{
    int64_t uptime_ns = chance_scale(NS_PER_S, 1000000 * NS_PER_S);
    *machine = (struct machine){
        .host = {.real_ns = read_real,
                 .mono_ns = read_mono,
                 .pause = pause_on,
                 .wake = wake,
                 .random = fill_randomly,
                 .spawn = spawn,
                 .join = join,
                 .identify = identify,
                 .trusts_cycles = trusts_cycles},
        .number = number,
        .clock = {.since_ns = scheduler_now_ns(),
                  .mono_ns = uptime_ns,
                  .offset_ns = real_ns - uptime_ns},
    };
}
