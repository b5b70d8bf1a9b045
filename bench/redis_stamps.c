/* Stamps a second on any store. Usage: BATCH SECONDS OPTION... */
#include "generators.h"
#include "timing.h"

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    size_t batch = strtoul(argv[1], NULL, 10), taken;
    int64_t length_ns = (int64_t)(strtod(argv[2], NULL) * 1e9);
    sleet *generator = open_generator(argv + 3);
    size_t size = sleet_scheme_info(sleet_get_scheme(generator))->text_size;
    char *texts = malloc(batch * size);
    sleet_error err;

    /* Outside the timing: a new counter waits for the store's next second. */
    require(sleet_next_text(generator, texts, size, &err) == 0, &err);
    /* Whole seconds of the clock, or one period more would be counted than was spent. */
    if (batch > 1)
        usleep((useconds_t)(1000000 - read_clock_ns(CLOCK_REALTIME) % 1000000000 / 1000));

    uint64_t total = 0;
    int64_t end_ns = (batch > 1 ? read_clock_ns(CLOCK_REALTIME) / 1000000000 * 1000000000
                                : read_clock_ns(CLOCK_REALTIME)) +
                     length_ns;
    for (;;) {
        require(sleet_take_text(generator, texts, size, batch, &taken, 0, &err) == 0, &err);
        if (read_clock_ns(CLOCK_REALTIME) >= end_ns)
            break;
        total += taken;
    }
    print_figure("rate", (double)total * 1e9 / (double)length_ns);
    free(texts);
    sleet_close(generator);
    return 0;
}
