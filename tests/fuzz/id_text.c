/* An ID as text, in every format. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

static void require_round_trip(uint64_t id)
{
    for (sleet_format format = SLEET_DEC; format <= SLEET_BASE62; format++) {
        char text[SLEET_NUMBER_SIZE];
        uint64_t read;
        REQUIRE(sleet_format_id(id, format, text) == strlen(text));
        REQUIRE(!sleet_parse_id(text, format, &read, NULL) && read == id);
    }
}

/* Whatever is passed over around a decimal ID, its digits must be in the text as they are. */
static void require_digits_in(const char *text, uint64_t id)
{
    char digits[SLEET_NUMBER_SIZE];
    sleet_format_id(id, SLEET_DEC, digits);
    const char *first = strpbrk(text, "0123456789");
    REQUIRE(first && strtoull(first, NULL, 10) == id && strstr(text, digits));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    for (sleet_format format = SLEET_DEC; format <= SLEET_BASE62; format++) {
        uint64_t id;
        sleet_error err;
        if (sleet_parse_id(text, format, &id, &err)) {
            require_clean_error(&err);
            continue;
        }
        require_round_trip(id);
        if (format == SLEET_DEC)
            require_digits_in(text, id);
    }
    require_round_trip(fuzz_number(data, size));
    free(text);
    return 0;
}
