/* The clocks, sleep, randomness and threads that generators use, so that tests can inject them. */
#ifndef SLEET_OS_HOST_H
#define SLEET_OS_HOST_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/calendar.h"
#include "sleet.h"

struct host_thread;

/* The library holds no mutex across pause, spawn, join or a store operation. */
struct host {
    int64_t (*real_ns)(const struct host *host); /* Unix time; it may step */
    int64_t (*mono_ns)(const struct host *host); /* it never steps */

    /* Sleeps for up to `ns` while *word is `seen`. It may return early, as a futex does. */
    void (*pause)(const struct host *host, atomic_uint *word, unsigned seen, int64_t ns);

    /* Wakes every thread that pauses on `word`. The caller has changed the word. */
    void (*wake)(const struct host *host, atomic_uint *word);

    int (*random)(const struct host *host, void *bytes, size_t size, sleet_error *err);

    /* Runs `body` in a thread that blocks all signals. */
    int (*spawn)(const struct host *host, void *(*body)(void *), void *argument,
                 struct host_thread **thread, sleet_error *err);
    void (*join)(const struct host *host, struct host_thread *thread);

    /* Names this process to other hosts: "HOST pid PID". */
    void (*identify)(const struct host *host, char *text, size_t size);

    /* Whether the CPU's cycle counter is steady, and the same on every core. */
    bool (*trusts_cycles)(const struct host *host);
};

extern const struct host system_host;

static inline int64_t host_real_ms(const struct host *host)
{
    return floor_div(host->real_ns(host), NS_PER_MS);
}

#endif
