/* Standard input as numbered lines, in constant memory. LF, CRLF and a lone CR each end one. */
#ifndef SLEET_CLI_LINES_H
#define SLEET_CLI_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LINE_LIMIT 1024 /* ten times the longest ID */

/* Start it zeroed. */
struct lines {
    char text[LINE_LIMIT + 1];
    size_t length;
    bool too_long; /* `text` is the start of the line; the next call passes over the rest */
    uint64_t number;
    int failure; /* the errno of a read that failed */

    char buffer[65536];
    size_t next, end;
    bool after_cr, ended;
};

/* Returns false at the end of the input, or once standard output has failed. */
bool lines_next(struct lines *lines);

#endif
