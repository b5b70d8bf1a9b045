/* Usage: WARM_UP_MS MS OPTION...  Takes a sequence's values flat out, one a call. */
#include "generators.h"
#include "timing.h"

#define BETWEEN_CLOCK_READS 1000

static uint64_t take_for(sleet *generator, const char *ms)
{
    int64_t end_ns = now_ns() + strtoll(ms, NULL, 10) * 1000000;
    uint64_t taken = 0;
    for (; now_ns() < end_ns; taken += BETWEEN_CLOCK_READS) {
        for (int i = 0; i < BETWEEN_CLOCK_READS; i++)
            keep(next_id(generator));
    }
    return taken;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    sleet *generator = open_generator(argv + 3);
    take_for(generator, argv[1]);
    int64_t early_waits = sleet_stat(generator, SLEET_STAT_STORE_WAITS);
    int64_t early_blocks = sleet_stat(generator, SLEET_STAT_RENEWALS);
    int64_t start_ns = now_ns();
    uint64_t taken = take_for(generator, argv[2]);
    print_figure("ns", ns_each_since(start_ns, taken));
    print_figure("early_waits", (double)early_waits);
    print_figure("waits", (double)(sleet_stat(generator, SLEET_STAT_STORE_WAITS) - early_waits));
    print_figure("blocks", (double)(sleet_stat(generator, SLEET_STAT_RENEWALS) - early_blocks));
    sleet_close(generator);
    return 0;
}
