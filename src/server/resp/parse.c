#include "parse.h"

#include <stdbool.h>
#include <string.h>

#define QUOTED(number) #number
#define TEXT_OF(number) QUOTED(number)

#define TOO_LONG "a command may have " TEXT_OF(MAX_REQUEST_SIZE) " bytes at most"
#define TOO_MANY "a command may have " TEXT_OF(MAX_ARGUMENTS) " words at most"

struct parser {
    const char *at, *end;
    struct request *request;
};

static enum parse_result bad(struct parser *parser, const char *problem)
{
    parser->request->problem = problem;
    return PARSE_BAD;
}

static enum parse_result skip_line_end(struct parser *parser)
{
    if (parser->end - parser->at < 2)
        return PARSE_PARTIAL;
    if (parser->at[0] != '\r' || parser->at[1] != '\n')
        return bad(parser, "expected CRLF after a length or a string");
    parser->at += 2;
    return PARSE_WHOLE;
}

/* Reads digits and CRLF. A length past `most` is refused before its bytes are waited for. */
static enum parse_result read_length(struct parser *parser, size_t most, const char *too_much,
                                     size_t *length)
{
    const char *start = parser->at;
    for (*length = 0; parser->at < parser->end && *parser->at >= '0' && *parser->at <= '9';) {
        *length = *length * 10 + (size_t)(*parser->at++ - '0');
        if (*length > most)
            return bad(parser, too_much);
    }
    if (parser->at == start && start < parser->end)
        return bad(parser, "expected a length");
    return skip_line_end(parser);
}

static enum parse_result read_bulk(struct parser *parser, struct word *word)
{
    if (parser->at == parser->end)
        return PARSE_PARTIAL;
    if (*parser->at++ != '$')
        return bad(parser, "expected '$': a command is an array of bulk strings");
    enum parse_result result = read_length(parser, MAX_REQUEST_SIZE, TOO_LONG, &word->size);
    if (result != PARSE_WHOLE)
        return result;
    if ((size_t)(parser->end - parser->at) < word->size)
        return PARSE_PARTIAL;
    word->text = parser->at;
    parser->at += word->size;
    return skip_line_end(parser);
}

static enum parse_result read_array(struct parser *parser)
{
    struct request *request = parser->request;
    parser->at++;
    enum parse_result result = read_length(parser, MAX_ARGUMENTS, TOO_MANY, &request->count);
    for (size_t i = 0; result == PARSE_WHOLE && i < request->count; i++)
        result = read_bulk(parser, &request->words[i]);
    return result;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Quotes of either kind hold a word together. There are no escapes. */
static bool read_word(struct parser *line, struct word *word)
{
    if (*line->at != '"' && *line->at != '\'') {
        for (word->text = line->at; line->at < line->end && !is_blank(*line->at);)
            line->at++;
        word->size = (size_t)(line->at - word->text);
        return true;
    }
    word->text = line->at + 1;
    const char *close = memchr(word->text, *line->at, (size_t)(line->end - word->text));
    if (!close)
        return false;
    word->size = (size_t)(close - word->text);
    line->at = close + 1;
    return line->at == line->end || is_blank(*line->at);
}

static enum parse_result read_words(struct parser *line)
{
    struct request *request = line->request;
    for (request->count = 0;; request->count++) {
        while (line->at < line->end && is_blank(*line->at))
            line->at++;
        if (line->at == line->end)
            return PARSE_WHOLE;
        if (request->count == MAX_ARGUMENTS)
            return bad(line, TOO_MANY);
        if (!read_word(line, &request->words[request->count]))
            return bad(line, "unbalanced quotes");
    }
}

/* A web page can make a browser post to this port, and the body would be read as commands. */
static bool is_request_line(const struct request *request)
{
    const struct word *version = &request->words[2];
    return request->count == 3 && version->size > strlen("HTTP/") &&
           !memcmp(version->text, "HTTP/", strlen("HTTP/"));
}

static enum parse_result read_inline(struct parser *parser)
{
    struct parser line = *parser;
    line.end = memchr(line.at, '\n', (size_t)(parser->end - line.at));
    if (!line.end)
        return PARSE_PARTIAL;
    parser->at = line.end + 1;
    enum parse_result result = read_words(&line);
    return result == PARSE_WHOLE && is_request_line(line.request) ? PARSE_HTTP : result;
}

enum parse_result parse_request(const char *text, size_t size, struct request *request)
{
    if (size == 0)
        return PARSE_PARTIAL;
    struct parser parser = {text, text + (size < MAX_REQUEST_SIZE ? size : MAX_REQUEST_SIZE),
                            request};
    enum parse_result result = *text == '*' ? read_array(&parser) : read_inline(&parser);
    if (result == PARSE_PARTIAL && size >= MAX_REQUEST_SIZE)
        return bad(&parser, TOO_LONG);
    request->text = text;
    request->size = (size_t)(parser.at - text);
    return result;
}
