/* A list of options, one a line; and the same text as the definition that a store holds. */
#include <stdlib.h>
#include <string.h>

#include "core/definition.h"
#include "fuzz.h"

static int read_all(struct config *config, const struct sources *sources, sleet_error *err)
{
    int code = config_read(config, sources, err);
    return code ? code : config_read_nodes(config, sources, err);
}

/* Other hosts get the definition from the store, and must read the same generator from it. */
static void require_round_trip(const struct config *config, const struct options *chosen)
{
    char text[SLEET_DEFINITION_SIZE], again[SLEET_DEFINITION_SIZE];
    definition_write(config, chosen, text);
    REQUIRE(!strpbrk(text, "\"'\\"));
    struct sources stored = {0};
    struct config read;
    REQUIRE(!options_add_definition(&stored.from[FROM_DEFINITION], text, NULL));
    REQUIRE(!read_all(&read, &stored, NULL));
    definition_write(&read, &stored.from[FROM_DEFINITION], again);
    REQUIRE(!strcmp(text, again));
    REQUIRE(!memcmp(read.ranges, config->ranges, sizeof read.ranges));

    struct sources both = {.from[FROM_GIVEN] = *chosen};
    REQUIRE(!definition_apply(&read, &both, text, NULL));
}

static void read_as_list(const char *const *list)
{
    struct sources sources = {0};
    struct config config;
    sleet_error err;
    if (options_add_list(&sources.from[FROM_GIVEN], list, &err) ||
        read_all(&config, &sources, &err))
        require_clean_error(&err);
    else
        require_round_trip(&config, &sources.from[FROM_GIVEN]);
}

static void read_as_definition(char *text)
{
    for (char *end = text; (end = strchr(end, '\n'));)
        *end = ' ';
    struct sources sources = {0};
    struct config config = {.name = "orders"};
    sleet_error err;
    if (definition_apply(&config, &sources, text, &err) ||
        config_read_nodes(&config, &sources, &err))
        require_clean_error(&err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct strings options = strings_split(data, size, '\n');
    read_as_list(options.at);
    strings_free(&options);
    char *text = strndup((const char *)data, size);
    read_as_definition(text);
    free(text);
    return 0;
}
