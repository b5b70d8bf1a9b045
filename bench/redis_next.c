/* sleet_next flat out, once any lead has passed, on any store. Usage: SECONDS OPTION... */
#include "generators.h"
#include "timing.h"

#define CALLS_BETWEEN_LOOKS 4096

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t length_ns = (int64_t)(strtod(argv[1], NULL) * 1e9);
    sleet *generator = open_generator(argv + 2);
    await_no_lead(generator);
    int64_t waits = sleet_stat(generator, SLEET_STAT_STORE_WAITS);
    int64_t renewals = sleet_stat(generator, SLEET_STAT_RENEWALS);

    uint64_t count = 0;
    int64_t start_ns = now_ns();
    for (; now_ns() - start_ns < length_ns; count += CALLS_BETWEEN_LOOKS)
        for (int i = 0; i < CALLS_BETWEEN_LOOKS; i++)
            keep(next_id(generator));
    print_figure("ns", ns_each_since(start_ns, count));
    print_figure("waits", (double)(sleet_stat(generator, SLEET_STAT_STORE_WAITS) - waits));
    print_figure("renewals", (double)(sleet_stat(generator, SLEET_STAT_RENEWALS) - renewals));
    sleet_close(generator);
    return 0;
}
