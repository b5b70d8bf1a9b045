/* Lines: a layout, an epoch, a tick. What is accepted must take IDs apart without loss. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

/* Packs the parts again, by the widths in "time:41,worker:10,sequence:12". */
static uint64_t pack(const sleet_info *info, const sleet_parts *parts)
{
    uint64_t id = 0;
    size_t next = 0;
    for (const char *field = info->fields; *field;) {
        char *end;
        unsigned long bits = strtoul(strchr(field, ':') + 1, &end, 10);
        REQUIRE(bits > 0 && bits < 64);
        uint64_t value = strncmp(field, "time:", 5) != 0
                             ? parts->fields[next++].value
                             : (uint64_t)((parts->unix_ms - info->epoch_ms) / info->tick_ms);
        id = id << bits | value;
        field = end + (*end == ',');
    }
    REQUIRE(next == parts->field_count);
    return id;
}

static void require_round_trip(const sleet_scheme *scheme, uint64_t id)
{
    sleet_parts parts, lowest_parts;
    sleet_error err;
    if (sleet_decode(scheme, id, &parts, &err)) {
        require_clean_error(&err);
        return;
    }
    REQUIRE(pack(sleet_scheme_info(scheme), &parts) == id);
    char json[SLEET_JSON_SIZE];
    size_t length = sleet_parts_json(&parts, json);
    REQUIRE(length == strlen(json) && !strcmp(json + length - 2, "}}"));
    uint64_t lowest;
    if (sleet_min_id(scheme, parts.unix_ms, &lowest, &err)) {
        require_clean_error(&err);
        return;
    }
    REQUIRE(lowest <= id && !sleet_decode(scheme, lowest, &lowest_parts, NULL));
    REQUIRE(lowest_parts.unix_ms == parts.unix_ms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct strings lines = strings_split(data, size, '\n');
    struct strings options =
        strings_name(&lines, (const char *[]){"layout", "epoch", "tick", NULL});
    sleet_scheme *scheme = open_scheme(options.at);
    if (scheme) {
        uint64_t number = fuzz_number(data, size), lowest;
        sleet_error err;
        for (unsigned shift = 0; shift < 64; shift += 9) {
            require_round_trip(scheme, number >> shift);
            if (sleet_min_id(scheme, (int64_t)number >> shift, &lowest, &err))
                require_clean_error(&err);
        }
        sleet_scheme_close(scheme);
    }
    strings_free(&options);
    strings_free(&lines);
    return 0;
}
