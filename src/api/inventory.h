/* A store's records in memory, gathered by key. */
#ifndef SLEET_API_INVENTORY_H
#define SLEET_API_INVENTORY_H

#include "store/store.h"

struct item {
    struct item *next;
    struct record record; /* with strings of its own; `text` is never NULL */
    struct item *nodes;   /* of a space */
    size_t node_count;
    bool shown; /* for the inventory's user */
};

struct inventory {
    struct item *items; /* all but the nodes */
    void *index;
    struct piece *pieces;
};

int inventory_read(struct inventory *inventory, struct store *store,
                   const struct deadline *deadline, sleet_error *err);

struct item *inventory_find(const struct inventory *inventory, enum record_type type,
                            const char *key);

/* Memory that lasts as long as the inventory: zeroed, or a copy. NULL if there is none. */
void *inventory_allocate(struct inventory *inventory, size_t size);
char *inventory_copy(struct inventory *inventory, const char *text);

void inventory_free(struct inventory *inventory);

#endif
