/* Reads one command of the Redis protocol: an array of bulk strings, or an inline line of words. */
#ifndef SLEETD_RESP_PARSE_H
#define SLEETD_RESP_PARSE_H

#include <stddef.h>

#include "../bounds.h"

/* Bytes of the input. No NUL follows them. */
struct word {
    const char *text;
    size_t size;
};

struct request {
    const char *text;
    size_t size;  /* of the whole command, as it was sent */
    size_t count; /* 0 for a blank line or an empty array */
    struct word words[MAX_ARGUMENTS];
    const char *problem; /* with PARSE_BAD */
};

enum parse_result {
    PARSE_WHOLE,
    PARSE_PARTIAL, /* only for less than MAX_REQUEST_SIZE bytes */
    PARSE_BAD,
    PARSE_HTTP
};

/* Reads the first command in `text`. It keeps no state: when more has come, call it again. */
enum parse_result parse_request(const char *text, size_t size, struct request *request);

#endif
