/* sleet create: stores a definition under a name. */
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"

int run_create(const struct arguments *arguments)
{
    char definition[SLEET_DEFINITION_SIZE];
    sleet_error err;
    if (sleet_create(arguments->operands[0], arguments->options, definition, &err))
        return complain_of(&err);
    puts(definition);
    return EXIT_SUCCESS;
}
