#include "sim/id_set.h"

#include "sim/world.h"

#define SLOT_BITS 16
#define SLOTS (1U << SLOT_BITS)

/* A slot of an earlier era is empty, so that clearing costs nothing. */
static struct {
    uint64_t id;
    unsigned era;
    int host;
} slots[SLOTS];
static unsigned era, count;

void id_set_clear(void)
{
    era++;
    count = 0;
}

int id_set_add(uint64_t id, int host)
{
    uint64_t place = id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
    for (; slots[place].era == era; place = (place + 1) % SLOTS) {
        if (slots[place].id == id)
            return slots[place].host;
    }
    if (++count == SLOTS)
        world_abort("too many IDs");
    slots[place].id = id;
    slots[place].era = era;
    slots[place].host = host;
    return 0;
}
