#include <stdio.h>
#include <string.h>

#include "core/layout.h"
#include "support.h"

static struct layout layout_of(const char *text)
{
    struct layout layout;
    assert_ok(layout_parse(&layout, span_of(text), &err));
    return layout;
}

/* Two to eight fields in any order, of up to 64 bits in all. */
static struct layout any_layout(void)
{
    const char *names[] = {"time", "sequence", "a", "b", "c", "d", "e", "f"};
    size_t count = 2 + chance_below(7);
    for (size_t i = 1; i < count; i++) {
        size_t other = chance_below(i + 1);
        const char *name = names[i];
        names[i] = names[other];
        names[other] = name;
    }
    char text[LAYOUT_TEXT_SIZE] = "";
    uint64_t spare = 64 - count;
    for (size_t i = 0; i < count; i++) {
        uint64_t extra = chance_below((spare < 40 ? spare : 40) + 1);
        spare -= extra;
        text_append(text, sizeof text, "%s%s:%u", i ? "," : "", names[i], (unsigned)extra + 1);
    }
    return layout_of(text);
}

TEST(unpacking_gives_back_what_was_packed)
{
    for (int i = 0; i < CASES; i++) {
        struct layout layout = any_layout();
        const struct field *sequence = &layout.fields[layout.sequence];
        int64_t tick = (int64_t)(chance_wide() & low_bits(layout.fields[layout.time].bits));
        uint64_t node = chance_wide() & low_bits(layout.node_bits);
        uint64_t count = chance_wide() & low_bits(sequence->bits);
        sleet_parts parts;
        assert_ok(layout_decode(
            &layout, layout_pack(&layout, tick, node) | count << sequence->shift, &parts, &err));
        assert_int_equal(parts.unix_ms, layout.epoch_ms + tick);
        uint64_t rebuilt = 0;
        for (size_t field = 0, part = 0; field < layout.field_count; field++) {
            if (field == layout.time)
                continue;
            assert_string_equal(parts.fields[part].name, layout.fields[field].name);
            if (field == layout.sequence)
                assert_int_equal(parts.fields[part].value, count);
            else
                rebuilt = rebuilt << layout.fields[field].bits | parts.fields[part].value;
            part++;
        }
        assert_int_equal(rebuilt, node);
    }
}

TEST(the_highest_id_that_can_be_made_is_not_negative)
{
    for (int i = 0; i < CASES; i++) {
        struct layout layout = any_layout();
        uint64_t id = (uint64_t)(layout_end_tick(&layout) - 1) << layout.fields[layout.time].shift;
        for (size_t field = 0; field < layout.field_count; field++) {
            if (field != layout.time)
                id |= field_limit(&layout.fields[field]) << layout.fields[field].shift;
        }
        assert_true(id <= INT64_MAX);
    }
}

TEST(a_published_id_decodes_to_json)
{
    sleet_scheme *scheme = scheme_of(OPTIONS("layout=twitter"));
    sleet_parts parts;
    char json[SLEET_JSON_SIZE];
    assert_ok(sleet_decode_text(scheme, "1050118621198921728", SLEET_DEC, &parts, &err));
    sleet_parts_json(&parts, json);
    assert_string_equal(json,
                        "{\"id\":\"1050118621198921728\",\"time\":\"2018-10-10T20:19:24.211Z\","
                        "\"unix_ms\":1539202764211,\"fields\":{\"datacenter\":10,"
                        "\"worker\":27,\"sequence\":0}}");
    assert_ok(sleet_decode(scheme, UINT64_MAX, &parts, &err));
    assert_int_equal(parts.unix_ms, 1288834974657 + (INT64_C(1) << 42) - 1);
    sleet_scheme_close(scheme);
}

TEST(a_range_of_ids_is_a_window_of_time_in_every_preset)
{
    for (size_t preset = 0; sleet_preset_at(preset); preset++) {
        struct layout layout = layout_of(sleet_preset_at(preset));
        for (int i = 0; i < 100; i++) {
            int64_t unix_ms = layout.epoch_ms + layout.tick_ms + (int64_t)chance_below(1ULL << 38);
            uint64_t id = 0;
            sleet_parts at;
            sleet_parts before;
            assert_ok(layout_min_id(&layout, unix_ms, &id, &err));
            assert_ok(layout_decode(&layout, id, &at, &err));
            assert_ok(layout_decode(&layout, id - 1, &before, &err));
            assert_in_range(unix_ms - at.unix_ms, 0, (uint64_t)layout.tick_ms - 1);
            assert_int_equal(before.unix_ms, at.unix_ms - layout.tick_ms);
        }
    }
}

TEST(a_range_starts_at_0_and_never_wraps)
{
    struct layout layout = layout_of("snowflake");
    uint64_t id = 1;
    assert_ok(layout_min_id(&layout, INT64_MIN, &id, &err));
    assert_int_equal(id, 0);
    assert_refused(layout_min_id(&layout, time_of("2081-01-01"), &id, &err), SLEET_E_INPUT,
                   "2080-07-10");
    assert_refused(layout_min_id(&layout, INT64_MAX, &id, &err), SLEET_E_INPUT, "past the last");
    layout = layout_of("shard:8,time:41,sequence:12");
    assert_refused(layout_min_id(&layout, 0, &id, &err), SLEET_E_UNSUPPORTED, "highest field");
}

static bool same_space(const char *a, const char *b)
{
    char keys[2][128];
    struct layout layouts[] = {layout_of(a), layout_of(b)};
    for (int i = 0; i < 2; i++)
        layout_space(&layouts[i], keys[i], sizeof keys[i]);
    return strcmp(keys[0], keys[1]) == 0;
}

TEST(layouts_that_make_the_same_ids_are_one_space)
{
    assert_true(same_space("snowflake", "twitter"));
    assert_true(same_space("snowflake", " Time:42, pod:3, Host:7, sequence:12"));
    assert_false(same_space("snowflake", "discord"));
    assert_false(same_space("snowflake", "time:41,worker:9,sequence:13"));
    assert_false(same_space("snowflake", "time:41,sequence:12,worker:10"));
}

TEST(bad_layouts_are_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"twiter", "twitter"},
        {"time:41,worker:12,sequence:12", "65 bits"},
        {"time:41,worker:10", "sequence field"},
        {"time:41,a:1,A:1,sequence:12", "twice"},
        {"time:0,sequence:12", "1 to 63"},
        {"time:41,sequence:12,", "NAME:BITS"},
        {"time:41,a\"b:1,sequence:12", "field name"},
        {"time:9,a:1,b:1,c:1,d:1,e:1,f:1,g:1,sequence:9", "at most 8"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct layout layout;
        assert_refused(layout_parse(&layout, span_of(cases[i][0]), &err), SLEET_E_OPTION,
                       cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unpacking_gives_back_what_was_packed),
        cmocka_unit_test(the_highest_id_that_can_be_made_is_not_negative),
        cmocka_unit_test(a_published_id_decodes_to_json),
        cmocka_unit_test(a_range_of_ids_is_a_window_of_time_in_every_preset),
        cmocka_unit_test(a_range_starts_at_0_and_never_wraps),
        cmocka_unit_test(layouts_that_make_the_same_ids_are_one_space),
        cmocka_unit_test(bad_layouts_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
