/* The presets, and reading a layout from text. */
#include "core/layout.h"

#include <string.h>

#include "core/error.h"

/* Stored definitions refer to these by name, so none may ever change. The first is the default. */
static const struct preset {
    const char *name;
    const char *fields;
    int64_t tick_ms, epoch_ms;
} presets[] = {
    {"snowflake", "time:41,worker:10,sequence:12", 1, 1288834974657},
    {"twitter", "time:41,datacenter:5,worker:5,sequence:12", 1, 1288834974657},
    {"compact", "time:46,worker:5,sequence:12", 1, 1594977661913},
    {"discord", "time:42,worker:5,process:5,sequence:12", 1, 1420070400000},
    {"instagram", "time:41,shard:13,sequence:10", 1, 1314220021721},
    {"mastodon", "time:48,sequence:16", 1, 0},
    {"sonyflake", "time:39,sequence:8,machine:16", 10, 1409529600000},
    {"baidu", "time:29,worker:21,sequence:13", 1000, 1474300800000},
    {"js", "time:41,worker:5,sequence:7", 1, 1767225600000},
};

#define PRESETS (sizeof presets / sizeof *presets)

const char *sleet_preset_at(size_t index)
{
    return index < PRESETS ? presets[index].name : NULL;
}

static int refuse_name(struct span text, sleet_error *err)
{
    char names[128] = "";
    for (size_t i = 0; i < PRESETS; i++)
        text_append(names, sizeof names, "%s%s", i ? ", " : "", presets[i].name);
    return error_set(err, SLEET_E_OPTION,
                     "'%.*s' is no preset (%s) and no list of fields such as "
                     "time:41,worker:10,sequence:12",
                     SHOWN(text), names);
}

static size_t find_field(const struct layout *layout, const char *name)
{
    size_t index = 0;
    while (index < layout->field_count && !span_is(span_of(layout->fields[index].name), name))
        index++;
    return index;
}

static int add_field(struct layout *layout, struct span text, sleet_error *err)
{
    if (layout->field_count == SLEET_MAX_FIELDS)
        return error_set(err, SLEET_E_OPTION, "a layout has at most %d fields", SLEET_MAX_FIELDS);
    struct field *field = &layout->fields[layout->field_count];
    struct span width = text;
    struct span name = span_clean(span_cut(&width, ':'));
    uint64_t bits = 0;
    if (!width.at || !span_number(span_clean(width), &bits) || bits < 1 || bits > 63)
        return error_set(err, SLEET_E_OPTION, "field '%.*s' is not NAME:BITS with 1 to 63 bits",
                         SHOWN(text));
    if (name.length == 0 || !is_letter(name.at[0]) || !span_is_made_of(name, "_-") ||
        !span_copy_lower(name, field->name, sizeof field->name))
        return error_set(err, SLEET_E_OPTION,
                         "field name '%.*s' must start with a letter, and have at most %d letters, "
                         "digits, '_' and '-'",
                         SHOWN(name), FIELD_NAME_SIZE - 1);
    if (find_field(layout, field->name) < layout->field_count)
        return error_set(err, SLEET_E_OPTION, "field %s appears twice", field->name);
    field->bits = (unsigned)bits;
    text_append(layout->text, sizeof layout->text, "%s%s:%u", layout->field_count ? "," : "",
                field->name, field->bits);
    layout->field_count++;
    return 0;
}

static int place_fields(struct layout *layout, sleet_error *err)
{
    layout->time = find_field(layout, "time");
    layout->sequence = find_field(layout, "sequence");
    if (layout->time == layout->field_count || layout->sequence == layout->field_count)
        return error_set(err, SLEET_E_OPTION, "a layout needs a time field and a sequence field");
    unsigned width = 0;
    for (size_t i = layout->field_count; i-- > 0;) {
        struct field *field = &layout->fields[i];
        field->shift = width;
        width += field->bits;
        if (is_node_field(layout, i)) {
            field->node_shift = layout->node_bits;
            layout->node_bits += field->bits;
        }
    }
    if (width > 64)
        return error_set(err, SLEET_E_OPTION, "the fields add up to %u bits; an ID has at most 64",
                         width);
    return 0;
}

int layout_parse(struct layout *layout, struct span text, sleet_error *err)
{
    const struct preset *timing = &presets[0];
    for (size_t i = 0; i < PRESETS; i++) {
        if (span_is(text, presets[i].name)) {
            timing = &presets[i];
            text = span_of(timing->fields);
        }
    }
    if (!memchr(text.at, ':', text.length))
        return refuse_name(text, err);
    *layout = (struct layout){.epoch_ms = timing->epoch_ms, .tick_ms = timing->tick_ms};
    while (text.at) {
        int code = add_field(layout, span_cut(&text, ','), err);
        if (code)
            return code;
    }
    for (size_t i = 0; i < PRESETS; i++) {
        if (strcmp(layout->text, presets[i].fields) == 0)
            layout->preset = presets[i].name;
    }
    return place_fields(layout, err);
}
