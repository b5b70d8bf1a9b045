#include "issue/batch.h"

#include <stdlib.h>
#include <string.h>

size_t batch_id_size(const sleet_info *info)
{
    return info->kind == SLEET_STAMP ? info->text_size : sizeof(uint64_t);
}

int batch_take(struct batch *batch, sleet *generator, unsigned flags, sleet_error *err)
{
    if (batch->info->kind == SLEET_STAMP)
        return sleet_take_text(generator, batch->ids, batch->info->text_size, batch->count,
                               &batch->taken, flags, err);
    return sleet_take(generator, batch->ids, batch->count, &batch->taken, flags, err);
}

static void deal_number(struct order *order, uint64_t id)
{
    char text[SLEET_NUMBER_SIZE];
    order->add(order, text, sleet_format_id(id, order->format, text));
}

/* An order in another format is admitted only where stamps are numbers. */
static void deal_stamp(struct order *order, const char *stamp)
{
    if (order->format == SLEET_DEC)
        order->add(order, stamp, strlen(stamp));
    else
        deal_number(order, strtoull(stamp, NULL, 10));
}

bool batch_deal(struct batch *batch, struct order *order)
{
    for (; order->filled < order->count && batch->dealt < batch->taken; order->filled++) {
        size_t index = batch->dealt++;
        if (batch->info->kind == SLEET_STAMP)
            deal_stamp(order, (const char *)batch->ids + index * batch->info->text_size);
        else
            deal_number(order, ((const uint64_t *)batch->ids)[index]);
    }
    return order->filled == order->count;
}
