/* The cost and the rate of snowflake IDs on the local store at argv[1], beside their baselines. */
#include "generators.h"
#include "textbook.h"

#define CALLS 5000000
#define BATCH 4096
#define BATCHES 20000
#define FLAT_OUT_TICKS 1000

static sleet *generator;
static struct textbook textbook = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static uint64_t from_sleet(void)
{
    return next_id(generator);
}

static uint64_t from_textbook(void)
{
    return textbook_next(&textbook);
}

static void *call_clock(void *unused)
{
    struct timespec now;
    for (int i = 0; i < CALLS; i++)
        clock_gettime(CLOCK_REALTIME, &now);
    return unused;
}

static void *call_sleet(void *unused)
{
    for (int i = 0; i < CALLS; i++)
        keep(from_sleet());
    return unused;
}

static void *call_textbook(void *unused)
{
    for (int i = 0; i < CALLS; i++)
        keep(from_textbook());
    return unused;
}

static void time_calls(const char *name, void *(*calls)(void *), unsigned threads)
{
    pthread_t ids[2];
    int64_t start_ns = now_ns();
    for (unsigned i = 0; i < threads; i++) {
        if (pthread_create(&ids[i], NULL, calls, NULL) != 0)
            abort();
    }
    for (unsigned i = 0; i < threads; i++)
        pthread_join(ids[i], NULL);
    print_figure(name, ns_each_since(start_ns, (uint64_t)CALLS * threads));
}

static void time_batches(void)
{
    static uint64_t ids[BATCH];
    sleet_error err;
    int64_t start_ns = now_ns();
    for (uint64_t batch = 0; batch < BATCHES; batch++) {
        for (uint64_t i = 0; i < BATCH; i++)
            ids[i] = batch + i;
        keep((uintptr_t)ids);
    }
    print_figure("fill", ns_each_since(start_ns, (uint64_t)BATCHES * BATCH));
    start_ns = now_ns();
    for (int batch = 0; batch < BATCHES; batch++)
        require(sleet_next_batch(generator, ids, BATCH, &err) == 0, &err);
    print_figure("batch", ns_each_since(start_ns, (uint64_t)BATCHES * BATCH));
}

/* A lead would show first in a tick's first ID, so only that one is held against the clock. */
static void run_flat_out(const char *name, uint64_t (*next)(void))
{
    uint64_t count = (uint64_t)FLAT_OUT_TICKS * 4096;
    uint64_t tick = next() >> 22;
    int ahead = 0;
    int64_t start_ns = now_ns();
    int64_t start_cpu_ns = cpu_ns();
    for (uint64_t i = 0; i < count; i++) {
        uint64_t id_tick = next() >> 22;
        ahead += id_tick != tick && id_tick > textbook_now_ms();
        tick = id_tick;
    }
    double elapsed_ns = (double)(now_ns() - start_ns);
    printf("%s_rate %.0f\n", name, (double)count / elapsed_ns * 1e9);
    printf("%s_cpu %.2f\n", name, (double)(cpu_ns() - start_cpu_ns) / elapsed_ns * 100);
    printf("%s_ahead %d\n", name, ahead);
}

static void open_both(char *store, char *layout, unsigned sequence_bits)
{
    sleet_close(generator);
    generator = open_generator((char *[]){store, layout, "environment=off", NULL});
    from_sleet(); /* the first ID syncs the ceiling */
    textbook.sequence_bits = sequence_bits;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    char store[4096];
    snprintf(store, sizeof store, "store=%s", argv[1]);
    open_both(store, "layout=time:41,sequence:22", 22);
    time_calls("clock", call_clock, 1);
    time_calls("sleet_1", call_sleet, 1);
    time_calls("textbook_1", call_textbook, 1);
    time_calls("sleet_2", call_sleet, 2);
    time_calls("textbook_2", call_textbook, 2);
    time_batches();
    open_both(store, "layout=snowflake", 12);
    run_flat_out("sleet", from_sleet);
    run_flat_out("textbook", from_textbook);
    sleet_close(generator);
    return 0;
}
