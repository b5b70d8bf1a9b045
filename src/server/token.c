#include "token.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bounds.h"
#include "failure.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Zeros follow the token, so that a comparison need not know where it ends. */
static unsigned char token[MAX_TOKEN_SIZE];
static size_t token_size;

/* Editors add a byte order mark and a line end that no client would send. */
static void trim(const char **text, size_t *size)
{
    const char *start = *text, *end = start + *size;
    if (*size >= strlen(BYTE_ORDER_MARK) && !memcmp(start, BYTE_ORDER_MARK, 3))
        start += strlen(BYTE_ORDER_MARK);
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    *text = start;
    *size = (size_t)(end - start);
}

static int keep(const char *text, size_t size, const char *origin, sleet_error *err)
{
    trim(&text, &size);
    if (size == 0)
        return failure(err, SLEET_E_OPTION, "the token in %s is empty", origin);
    if (size > sizeof token)
        return failure(err, SLEET_E_OPTION, "the token in %s is longer than %d bytes", origin,
                       MAX_TOKEN_SIZE);
    for (size_t i = 0; i < size; i++)
        if (!isprint((unsigned char)text[i]))
            return failure(err, SLEET_E_OPTION,
                           "the token in %s must be one line of printable ASCII", origin);
    memcpy(token, text, size);
    token_size = size;
    return 0;
}

static int load_file(const char *path, sleet_error *err)
{
    char text[2 * MAX_TOKEN_SIZE];
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    int code = file && !ferror(file) ? keep(text, size, path, err)
                                     : failure(err, SLEET_E_OPTION, "cannot read token-file %s: %s",
                                               path, strerror(errno));
    if (file)
        fclose(file);
    return code;
}

int token_load(const char *path, sleet_error *err)
{
    if (path)
        return load_file(path, err);
    const char *text = getenv("SLEET_TOKEN");
    return text && *text ? keep(text, strlen(text), "SLEET_TOKEN", err) : 0;
}

bool token_required(void)
{
    return token_size > 0;
}

bool token_accepts(const char *offered, size_t size)
{
    if (!token_required())
        return true;
    if (size > sizeof token)
        return false;
    /* Volatile, or the compiler could leave the loop at the first difference. */
    volatile size_t difference = size ^ token_size;
    for (size_t i = 0; i < size; i++)
        difference |= (size_t)(token[i] ^ (unsigned char)offered[i]);
    return difference == 0;
}
