#include "table.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#define MAX_COLUMNS 8

struct table {
    const char *indent, *alignment;
    int widths[MAX_COLUMNS];
    size_t column;
    bool printing;
};

void table_print(const char *indent, const char *alignment,
                 void (*add_rows)(struct table *table, const void *data), const void *data)
{
    struct table table = {.indent = indent, .alignment = alignment};
    add_rows(&table, data);
    table.printing = true;
    add_rows(&table, data);
}

void table_cell(struct table *table, const char *format, ...)
{
    char text[512];
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text, sizeof text, format, values);
    va_end(values);

    size_t column = table->column;
    bool last = !table->alignment[column + 1];
    table->column = last ? 0 : column + 1;
    if (length > table->widths[column])
        table->widths[column] = length;
    if (!table->printing)
        return;
    int width = table->widths[column];
    if (table->alignment[column] == 'l')
        width = last ? 0 : -width;
    printf("%s%*s%s", column ? "  " : table->indent, width, text, last ? "\n" : "");
}
