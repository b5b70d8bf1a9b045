/* The --format flag. */
#ifndef SLEET_CLI_FORMAT_H
#define SLEET_CLI_FORMAT_H

#include <stdbool.h>

#include "usage/program.h"

/* These complain and return false on wrong usage. */
bool format_read(const struct arguments *arguments, sleet_format *format);
bool format_suits(sleet_format format, const sleet_info *info);

#endif
