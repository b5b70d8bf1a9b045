/* A list of options, one a line. A stored definition is such a list too. */
#include <string.h>

#include "fuzz.h"

/* Other hosts get the definition from the store, and must read it as the same scheme. */
static void require_definition_round_trip(const sleet_info *info)
{
    REQUIRE(strlen(info->definition) < SLEET_DEFINITION_SIZE);
    REQUIRE(!strpbrk(info->definition, "\"'\\"));
    struct strings options = strings_split(info->definition, strlen(info->definition), ' ');
    sleet_scheme *scheme = sleet_scheme_open(options.at, NULL);
    REQUIRE(scheme);
    const sleet_info *again = sleet_scheme_info(scheme);
    REQUIRE(!strcmp(again->definition, info->definition));
    REQUIRE(again->kind == info->kind && again->epoch_ms == info->epoch_ms);
    REQUIRE(again->tick_ms == info->tick_ms && again->per_tick == info->per_tick);
    REQUIRE(again->end_unix_ms == info->end_unix_ms && again->text_size == info->text_size);
    sleet_scheme_close(scheme);
    strings_free(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct strings options = strings_split(data, size, '\n');
    sleet_error err;
    /* A name would be looked up in whatever store the input spells. */
    for (size_t i = 0; i < options.count; i++) {
        if (strcasestr(options.at[i], "name")) {
            strings_free(&options);
            return -1;
        }
    }
    sleet_scheme *scheme = sleet_scheme_open(options.at, &err);
    if (scheme) {
        require_definition_round_trip(sleet_scheme_info(scheme));
        sleet_scheme_close(scheme);
    } else {
        require_clean_error(&err);
    }
    strings_free(&options);
    return 0;
}
