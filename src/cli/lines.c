#include "lines.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "usage/program.h"

/* Results go out before each read, which may block: the writer may be waiting for them. */
static bool refill(struct lines *lines)
{
    ssize_t size = lines->ended || flush_output()
                       ? 0
                       : read(STDIN_FILENO, lines->buffer, sizeof lines->buffer);
    if (size < 0)
        lines->failure = errno;
    lines->next = 0;
    lines->end = size > 0 ? (size_t)size : 0;
    lines->ended = size <= 0;
    return size > 0;
}

/* Gives '\n' for any line ending. */
static int next_byte(struct lines *lines)
{
    while (lines->next < lines->end || refill(lines)) {
        unsigned char byte = (unsigned char)lines->buffer[lines->next++];
        bool completes_crlf = byte == '\n' && lines->after_cr;
        lines->after_cr = byte == '\r';
        if (!completes_crlf)
            return byte == '\r' ? '\n' : byte;
    }
    return EOF;
}

bool lines_next(struct lines *lines)
{
    int byte = 0;
    while (lines->too_long && byte != '\n' && byte != EOF)
        byte = next_byte(lines);
    lines->length = 0;
    while ((byte = next_byte(lines)) != '\n' && byte != EOF && lines->length < LINE_LIMIT)
        lines->text[lines->length++] = (char)byte;
    lines->text[lines->length] = '\0';
    lines->too_long = byte != '\n' && byte != EOF;
    lines->number++;
    /* After a failure the last line may be half an ID, which would decode as another. */
    return byte != EOF || (lines->length && !lines->failure && !flush_output());
}
