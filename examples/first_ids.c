/*
 * Takes three IDs and prints each with the time inside it. Arguments are Sleet options:
 *
 *     cc first_ids.c $(pkg-config --cflags --libs sleet) -o first_ids
 *     ./first_ids layout=twitter datacenter=1 worker=3
 */
#include <inttypes.h>
#include <stdio.h>

#include <sleet.h>

static int print_next(sleet *generator, sleet_error *err)
{
    uint64_t id;
    sleet_parts parts;
    if (sleet_next(generator, &id, err) ||
        sleet_decode(sleet_get_scheme(generator), id, &parts, err))
        return err->code;

    char time[SLEET_TIME_SIZE];
    sleet_format_time(parts.unix_ms, time);
    printf("%" PRIu64 " %s\n", id, time);
    return 0;
}

int main(int argc, char **argv)
{
    (void)argc; /* argv ends with NULL, as a list of options must */
    sleet_error err;
    sleet *generator = sleet_open((const char *const *)argv + 1, &err);
    if (!generator) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    for (const char *notice; (notice = sleet_notice(generator));)
        fprintf(stderr, "%s\n", notice);

    int failed = 0;
    for (int i = 0; i < 3 && !failed; i++)
        failed = print_next(generator, &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);

    sleet_close(generator);
    return failed ? 1 : 0;
}
