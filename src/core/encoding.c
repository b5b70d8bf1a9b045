#include "core/encoding.h"

#include <string.h>

#include "core/error.h"

static const struct encoding {
    const char *name;
    const char *alphabet; /* in ASCII order, so that texts sort as their numbers do */
    unsigned base;
    size_t width;
} encodings[] = {
    [SLEET_DEC] = {"dec", "0123456789", 10, 20},
    [SLEET_HEX] = {"hex", "0123456789abcdef", 16, 16},
    [SLEET_BASE32] = {"base32", "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 32, 13},
    [SLEET_BASE62] = {"base62", "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
                      62, 11},
};

#define ENCODINGS (sizeof encodings / sizeof *encodings)

int sleet_parse_format(const char *name, sleet_format *format, sleet_error *err)
{
    struct span text = span_clean(span_of(name));
    for (size_t i = 0; i < ENCODINGS; i++) {
        if (span_is(text, encodings[i].name)) {
            *format = (sleet_format)i;
            return 0;
        }
    }
    return error_set(err, SLEET_E_INPUT, "format '%.*s' is not dec, hex, base32 or base62",
                     SHOWN(text));
}

#define PAIRS(tens) \
    tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"

void write_digits(char *text, size_t width, uint64_t number)
{
    /* Two digits for each division: this is most of the work of printing an ID. */
    static const char pairs[] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4") PAIRS("5")
        PAIRS("6") PAIRS("7") PAIRS("8") PAIRS("9");
    for (; width >= 2; width -= 2, number /= 100)
        memcpy(text + width - 2, pairs + number % 100 * 2, 2);
    if (width)
        text[0] = (char)('0' + number % 10);
}

static size_t decimal_width(uint64_t number)
{
    size_t width = 20;
    for (uint64_t lowest = UINT64_C(10000000000000000000); width > 1 && number < lowest; width--)
        lowest /= 10;
    return width;
}

/* Inlined with a constant format, so that the division becomes a multiplication or a shift. */
static inline size_t write_fixed(char *text, sleet_format format, uint64_t id)
{
    const struct encoding *encoding = &encodings[format];
    for (size_t i = encoding->width; i > 0; i--, id /= encoding->base)
        text[i - 1] = encoding->alphabet[id % encoding->base];
    return encoding->width;
}

size_t sleet_format_id(uint64_t id, sleet_format format, char text[SLEET_NUMBER_SIZE])
{
    size_t width = 0;
    if (format == SLEET_HEX) {
        width = write_fixed(text, SLEET_HEX, id);
    } else if (format == SLEET_BASE32) {
        width = write_fixed(text, SLEET_BASE32, id);
    } else if (format == SLEET_BASE62) {
        width = write_fixed(text, SLEET_BASE62, id);
    } else {
        width = decimal_width(id);
        write_digits(text, width, id);
    }
    text[width] = '\0';
    return width;
}

struct span id_clean(const char *text)
{
    struct span id = span_clean(span_of(text));
    span_skip(&id, "'");
    return id;
}

int refuse_rounded(struct span text, sleet_error *err)
{
    struct span rest = text;
    if (span_digits(&rest).length == 0)
        return 0;
    bool point = span_skip(&rest, ".");
    if ((point || span_skip(&rest, ",")) && span_digits(&rest).length == 0)
        return 0;
    bool exponent = span_skip(&rest, "e+") || span_skip(&rest, "e");
    if (!(exponent ? span_digits(&rest).length > 0 : point) || rest.length)
        return 0;
    return error_set(err, SLEET_E_INPUT,
                     "'%.*s' is a floating-point number: a spreadsheet or JavaScript has rounded "
                     "the ID, and its last digits are lost; export it again as text",
                     SHOWN(text));
}

/* Crockford's base 32 reads the letters that it leaves out as the digits that they resemble. */
static char canonical(sleet_format format, char c)
{
    if (format == SLEET_HEX)
        return to_lower(c);
    if (format != SLEET_BASE32 || !is_letter(c))
        return c;
    c = (char)(to_lower(c) - 'a' + 'A');
    return (char)(c == 'O' ? '0' : c == 'I' || c == 'L' ? '1' : c);
}

static int refuse_character(struct span text, sleet_format format, char c, sleet_error *err)
{
    if (format == SLEET_DEC && refuse_rounded(text, err))
        return SLEET_E_INPUT;
    if (text.length > 1 && text.at[0] == '-' && is_digit(text.at[1]))
        return error_set(err, SLEET_E_INPUT, "'%.*s' is not an ID: IDs are never negative",
                         SHOWN(text));
    if (c & 0x80)
        return error_set(
            err, SLEET_E_INPUT,
            "'%.*s' is not an ID: it holds a character outside ASCII, such as a full-width digit",
            SHOWN(text));
    return error_set(err, SLEET_E_INPUT, "'%.*s' is not an ID: '%c' is no %s digit", SHOWN(text), c,
                     format == SLEET_DEC ? "decimal" : encodings[format].name);
}

static int read_number(struct span text, sleet_format format, uint64_t *id, sleet_error *err)
{
    const struct encoding *encoding = &encodings[format];
    uint64_t number = 0;
    size_t width = 0;
    bool overflow = false;
    for (size_t i = 0; i < text.length; i++) {
        if (format == SLEET_BASE32 && i > 0 && text.at[i] == '-')
            continue;
        const char *digit =
            memchr(encoding->alphabet, canonical(format, text.at[i]), encoding->base);
        if (!digit)
            return refuse_character(text, format, text.at[i], err);
        overflow |= __builtin_mul_overflow(number, encoding->base, &number);
        overflow |= __builtin_add_overflow(number, (unsigned)(digit - encoding->alphabet), &number);
        width++;
    }
    /* Other tools print hex without leading zeros; the other two are only ever whole. */
    if (format >= SLEET_BASE32 && width != encoding->width)
        return error_set(err, SLEET_E_INPUT, "'%.*s' has %zu characters, but a %s ID has %zu",
                         SHOWN(text), width, encoding->name, encoding->width);
    if (overflow)
        return error_set(err, SLEET_E_INPUT,
                         "'%.*s' does not fit 64 bits (0 to 18446744073709551615); if it is a "
                         "stamp, use kind=stamp",
                         SHOWN(text));
    *id = number;
    return 0;
}

int sleet_parse_id(const char *text, sleet_format format, uint64_t *id, sleet_error *err)
{
    if ((size_t)format >= ENCODINGS)
        return error_set(err, SLEET_E_INPUT, "%d is not a sleet_format", (int)format);
    struct span digits = id_clean(text);
    if (format == SLEET_HEX)
        span_skip(&digits, "0x");
    if (digits.length == 0)
        return error_set(err, SLEET_E_INPUT, "the ID is empty");
    return read_number(digits, format, id, err);
}
