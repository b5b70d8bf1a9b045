/*
 * The background thread of a generator on a shared store. It does all of that generator's I/O in
 * rounds: on a schedule, and sooner when it is poked. It starts when first needed, so also again
 * in a forked child.
 */
#ifndef SLEET_GENERATOR_KEEPER_H
#define SLEET_GENERATOR_KEEPER_H

#include "generator/generator.h"

/* When the next round may and must start, from the end of this one. */
struct rhythm {
    int64_t soonest_ns, latest_ns;
};

#define KEEPER_IDLE_NS (3600 * NS_PER_S)

struct keeper_ops {
    /* Runs without the guard. It may shorten the deadline. After an error the keeper backs off. */
    int (*round)(void *owner, struct deadline *deadline, struct rhythm *next, sleet_error *err);

    /* Gives back what is unused, once no more IDs will be issued. */
    void (*finish)(void *owner, const struct deadline *deadline);
};

struct keeper {
    sleet *generator;
    const struct keeper_ops *ops;
    void *owner;
    int64_t longest_backoff_ns;

    atomic_uint pokes;  /* the thread sleeps on this */
    atomic_uint rounds; /* callers sleep on this; it changes under the guard */
    atomic_bool stopping;

    /* Under the generator's guard. */
    bool running;
    struct host_thread *thread;
    sleet_error outcome; /* of the last round */
    int64_t began_ns;    /* and when that began */
};

void keeper_init(struct keeper *keeper, sleet *generator, const struct keeper_ops *ops, void *owner,
                 int64_t longest_backoff_ns);

/* Asks for a round, and does not wait. This and the next are called without the guard. */
int keeper_poke(struct keeper *keeper, sleet_error *err);

/*
 * Asks for a round, waits for its end and returns its error. `rounds` is what the caller read
 * while it held the guard and found that it could not go on; any later round will do.
 */
int keeper_await(struct keeper *keeper, unsigned rounds, struct call *call, sleet_error *err);

void keeper_in_child(struct keeper *keeper);
void keeper_stop(struct keeper *keeper);

/* From four fifths of `ns` to all of it, so that a fleet that started together drifts apart. */
int64_t keeper_jitter(const struct keeper *keeper, int64_t ns);

#endif
