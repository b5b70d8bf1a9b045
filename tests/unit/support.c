#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/hash.h"

sleet_error err;

static uint64_t seed;

__attribute__((constructor)) static void start_clean(void)
{
    const char *chosen = getenv("TEST_SEED");
    seed = chosen ? hash_bytes(chosen, strlen(chosen)) : 0;
    const sleet_option *option;
    for (size_t i = 0; (option = sleet_option_at(i)); i++)
        unsetenv(option->variable);
    unsetenv("HOME");
    unsetenv("XDG_STATE_HOME");
}

uint64_t chance(void)
{
    return hash_number(seed++);
}

uint64_t chance_below(uint64_t bound)
{
    return chance() % bound;
}

uint64_t chance_wide(void)
{
    return (chance_below(8) ? chance() : UINT64_MAX) >> chance_below(64);
}

void check_result(int code, int expected, const char *words, const char *file, int line)
{
    if (code == expected && (!code || (err.code == code && strstr(err.message, words))))
        return;
    print_error("wanted %s \"%s\", got %s \"%s\"\n", sleet_error_name(expected), words,
                sleet_error_name(code), code ? err.message : "");
    _fail(file, line);
}

sleet_scheme *scheme_of(const char *const *options)
{
    sleet_scheme *scheme = sleet_scheme_open(options, &err);
    assert_ok(OPENED(scheme));
    return scheme;
}

int64_t time_of(const char *text)
{
    int64_t unix_ms = 0;
    assert_ok(sleet_parse_time(text, &unix_ms, &err));
    return unix_ms;
}
