/*
 * The generators by name. One is opened, off the loop, when it is first asked for. Nothing is kept
 * of a name that the store does not know, so a generator is served as soon as it is created.
 */
#ifndef SLEETD_ISSUE_REGISTRY_H
#define SLEETD_ISSUE_REGISTRY_H

#include "config.h"
#include "issue/source.h"

#define DEFAULT_NAME "default"

/* Opens the default generator. Fails only if that did for a reason that time will not mend. */
int registry_start(const struct config *settings, sleet_error *err);

/* Closes every generator, which gives back its node. No order may wait, and no job run. */
void registry_stop(void);

/* Places an order with the generator `name`. Returns whether that made the store be asked for it.
 */
bool registry_place(struct order *order, const char *name, size_t size);

struct source *registry_default(void);

/* Tries again to open the default generator, and returns why it is not open. */
const sleet_error *registry_reopen_default(void);

/* The open sources: the first when `source` is NULL, and NULL after the last. */
struct source *registry_next(struct source *source);

#endif
