/* sleetd's reader of the Redis protocol, on a stream of commands. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "server/resp/parse.h"

/* A copy that ends where the text does, so that a read past it is caught. */
static enum parse_result parse_prefix(const char *text, size_t size)
{
    struct request request;
    char *copy = malloc(size + !size);
    REQUIRE(copy);
    memcpy(copy, text, size);
    enum parse_result result = parse_request(copy, size, &request);
    free(copy);
    return result;
}

/* However the network cuts a command up, it must be waited for, and then read the same. */
static void check_whole(const char *text, size_t size, const struct request *request, uint64_t cut)
{
    REQUIRE(request->text == text && request->size > 0 && request->size <= size);
    REQUIRE(request->size <= MAX_REQUEST_SIZE && request->count <= MAX_ARGUMENTS);
    const char *last_end = text;
    for (size_t i = 0; i < request->count; i++) {
        REQUIRE(request->words[i].text >= last_end);
        last_end = request->words[i].text + request->words[i].size;
    }
    REQUIRE(last_end < text + request->size);
    REQUIRE(parse_prefix(text, request->size) == PARSE_WHOLE);
    REQUIRE(parse_prefix(text, cut % request->size) == PARSE_PARTIAL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    uint64_t cut = fuzz_number(data, size);
    struct request request;
    enum parse_result result;
    while ((result = parse_request(text, size, &request)) == PARSE_WHOLE) {
        check_whole(text, size, &request, cut);
        text += request.size;
        size -= request.size;
    }
    /* A full buffer that still asked for more would stall its connection. */
    REQUIRE(result != PARSE_PARTIAL || size < MAX_REQUEST_SIZE);
    REQUIRE(result != PARSE_BAD || !strpbrk(request.problem, "\r\n"));
    return 0;
}
