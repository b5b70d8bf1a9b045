/* A PostgreSQL URL. */
#include <stdio.h>
#include <string.h>

#include "store/postgres/address.h"
#include "url.h"

static int read_url(const char *text, struct reading *reading, sleet_error *err)
{
    struct postgres_address address;
    int code = postgres_address_parse(text, &address, err);
    if (code)
        return code;
    REQUIRE(address.host_count >= 1 && address.host_count <= POSTGRES_MAX_HOSTS);
    postgres_address_label(&address, reading->label);
    for (const PQconninfoOption *option = address.options; option->keyword; option++) {
        if (!strcmp(option->keyword, "password"))
            snprintf(reading->password, PASSWORD_SIZE, "%s", option->val ? option->val : "");
    }
    postgres_address_free(&address);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_url(read_url, "postgresql://", data, size);
    return 0;
}
