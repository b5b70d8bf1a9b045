/* Numbers as text, both ways. */
#ifndef SLEET_CORE_ENCODING_H
#define SLEET_CORE_ENCODING_H

#include "core/span.h"
#include "sleet.h"

/* Writes the last `width` decimal digits, with zeros before them and no NUL. */
void write_digits(char *text, size_t width, uint64_t number);

/* Cleans an ID's text, also of the apostrophe that marks a spreadsheet cell as text. */
struct span id_clean(const char *text);

/* SLEET_E_INPUT if the text has the form that a floating-point number leaves behind; else 0. */
int refuse_rounded(struct span text, sleet_error *err);

#endif
