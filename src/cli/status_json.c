#include "status_json.h"

#include <stdio.h>

#include "json.h"

static void print_node(const sleet_node_report *node)
{
    json_figure("{\"node\":", (int64_t)node->node);
    json_fields(",\"fields\":", node->fields);
    json_text(",\"holder\":", node->holder);
    json_figure(",\"lead_ms\":", node->lead_ms);
    json_figure(",\"lease_left_ms\":", node->lease_left_ms);
    printf(node->next ? "}," : "}");
}

static void print_generator(const sleet_generator_report *generator)
{
    const sleet_info *info = generator->info;
    json_text("{\"name\":", info->name);
    json_text(",\"kind\":", sleet_kind_name(info->kind));
    json_text(",\"definition\":", info->definition);
    json_text(",\"last\":", generator->last);
    json_figure(",\"lead_ms\":", generator->lead_ms);
    if (info->kind == SLEET_SEQUENCE)
        json_text(",\"ends\":", NULL);
    else
        json_time(",\"ends\":", info->end_unix_ms);
    json_figure(",\"time_left_ms\":", generator->time_left_ms);
    printf(",\"nodes\":[");
    for (const sleet_node_report *node = generator->nodes; node; node = node->next)
        print_node(node);
    printf("]}");
}

void status_print_json(const sleet_report *report, const sleet_generator_report *end)
{
    json_text("{\"store\":", report->store);
    printf(",\"shared\":%s,\"generators\":[", report->shared ? "true" : "false");
    for (const sleet_generator_report *each = report->generators; each != end; each = each->next) {
        print_generator(each);
        if (each->next != end)
            putchar(',');
    }
    puts("]}");
}
