/* Aligned columns, for people. */
#ifndef SLEET_CLI_TABLE_H
#define SLEET_CLI_TABLE_H

struct table;

/*
 * Calls `add_rows` twice, to measure and then to print, so that no row is kept in memory.
 * `alignment` has an 'l' or an 'r' for each column, up to 8.
 */
void table_print(const char *indent, const char *alignment,
                 void (*add_rows)(struct table *table, const void *data), const void *data);

/* Adds the next cell. A row ends by itself at its last column. */
void table_cell(struct table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
