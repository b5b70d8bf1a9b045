/* IDs that have been taken from a generator, on their way to orders. */
#ifndef SLEETD_ISSUE_BATCH_H
#define SLEETD_ISSUE_BATCH_H

#include "issue/order.h"

struct batch {
    const sleet_info *info;
    void *ids; /* numbers, or for stamps texts: batch_id_size bytes each */
    size_t count, taken, dealt;
};

size_t batch_id_size(const sleet_info *info);

/* Takes `count` IDs, or fewer if it fails. `flags` are those of sleet_take. */
int batch_take(struct batch *batch, sleet *generator, unsigned flags, sleet_error *err);

/* Gives the order what it lacks, as far as the IDs go. Returns whether it has them all. */
bool batch_deal(struct batch *batch, struct order *order);

#endif
