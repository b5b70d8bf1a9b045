/* The document of `sleet status --json`. */
#ifndef SLEET_CLI_STATUS_JSON_H
#define SLEET_CLI_STATUS_JSON_H

#include "sleet.h"

/* Prints the report's generators up to, but without, `end`; all of them for NULL. */
void status_print_json(const sleet_report *report, const sleet_generator_report *end);

#endif
