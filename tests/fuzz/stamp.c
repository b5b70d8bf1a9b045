/* Lines: a date format, digits, an offset, a prefix, and a stamp to decode. */
#include <string.h>

#include "fuzz.h"

#define START_OF_2001_MS INT64_C(978307200000)
#define NINETY_YEARS_MS (INT64_C(90) * 365 * 86400000)

/* Stamps of one format have one length, sort by time, and decode to the start of their period. */
static void require_order(const sleet_scheme *scheme, int64_t early_ms, int64_t late_ms)
{
    char early[SLEET_TEXT_SIZE], late[SLEET_TEXT_SIZE], again[SLEET_TEXT_SIZE];
    REQUIRE(!sleet_min_text(scheme, early_ms, early, NULL));
    REQUIRE(!sleet_min_text(scheme, late_ms, late, NULL));
    REQUIRE(strlen(early) == strlen(late) && strcmp(early, late) <= 0);
    REQUIRE(strlen(early) < sleet_scheme_info(scheme)->text_size);
    sleet_parts parts;
    early[strlen(early) - 1] = '1'; /* the period's first stamp */
    REQUIRE(!sleet_decode_text(scheme, early, SLEET_DEC, &parts, NULL));
    REQUIRE(!strcmp(parts.id, early) && parts.fields[0].value == 1 && parts.unix_ms <= early_ms);
    REQUIRE(!sleet_min_text(scheme, parts.unix_ms, again, NULL));
    REQUIRE(!strncmp(again, early, strlen(early) - 1));
}

static void require_stable_reading(const sleet_scheme *scheme, const char *text)
{
    sleet_parts parts, again;
    sleet_error err;
    if (sleet_decode_text(scheme, text, SLEET_DEC, &parts, &err)) {
        require_clean_error(&err);
        return;
    }
    REQUIRE(!sleet_decode_text(scheme, parts.id, SLEET_DEC, &again, NULL));
    REQUIRE(again.unix_ms == parts.unix_ms && again.fields[0].value == parts.fields[0].value);
}

static void exercise(const sleet_scheme *scheme, const char *text, uint64_t number)
{
    int64_t early_ms = START_OF_2001_MS + (int64_t)(number % NINETY_YEARS_MS);
    require_order(scheme, early_ms, early_ms + (int64_t)(number >> 32));
    if (text)
        require_stable_reading(scheme, text);
    char lowest[SLEET_TEXT_SIZE];
    sleet_parts parts;
    sleet_error err;
    if (sleet_min_text(scheme, (int64_t)number >> number % 32, lowest, &err))
        require_clean_error(&err);
    if (sleet_decode(scheme, number >> number % 64, &parts, &err))
        require_clean_error(&err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"date-format", "digits", "utc-offset", "prefix", NULL};
    struct strings lines = strings_split(data, size, '\n');
    struct strings options = strings_name(&lines, names);
    options.at[options.count] = "kind=stamp";
    sleet_scheme *scheme = open_scheme(options.at);
    if (scheme) {
        exercise(scheme, lines.at[4], fuzz_number(data, size));
        sleet_scheme_close(scheme);
    }
    strings_free(&options);
    strings_free(&lines);
    return 0;
}
