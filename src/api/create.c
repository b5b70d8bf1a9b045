/* Storing a definition under a name. */
#include <string.h>

#include "api/setup.h"
#include "core/definition.h"
#include "core/error.h"
#include "generator/generator.h"

static int read_definition(struct setup *setup, sleet_error *err)
{
    struct config *config = &setup->config;
    if (strcmp(config->name, "default") == 0)
        return error_set(
            err, SLEET_E_OPTION,
            "name: default is kept for the generator that a server's options describe");
    /* This host's own worker is no part of what every host is to agree on. */
    setup->sources.from[FROM_ENVIRONMENT].pin_count = 0;
    int code = config_read(config, &setup->sources, err);
    if (!code)
        code = config_read_nodes(config, &setup->sources, err);
    if (!code)
        code = setup_open_store(setup, err);
    return code ? code : generator_check(config, &system_host, setup->store, err);
}

static int store_definition(struct setup *setup, char text[SLEET_DEFINITION_SIZE], sleet_error *err)
{
    const struct config *config = &setup->config;
    definition_write(config, &setup->sources.from[FROM_GIVEN], text);
    struct definition definition = {config->name, text, config->kind, config->stamp.offset_s,
                                    config->start};
    int code =
        setup->store->ops->define(setup->store, &definition, setup->stored, &setup->deadline, err);
    if (!code && strcmp(text, setup->stored) != 0)
        return error_set(err, SLEET_E_CONFLICT, "%.64s already has another definition: %s",
                         config->name, setup->stored);
    return code;
}

int sleet_create(const char *name, const char *const *options,
                 char definition[SLEET_DEFINITION_SIZE], sleet_error *err)
{
    struct setup setup;
    char text[SLEET_DEFINITION_SIZE];
    int code = setup_begin(&setup, name ? name : "", options, NULL, err);
    if (!code)
        code = read_definition(&setup, err);
    if (!code)
        code = store_definition(&setup, text, err);
    store_close(setup.store);
    if (!code && definition)
        memcpy(definition, text, strlen(text) + 1);
    return code;
}
