/* The baseline: a Snowflake generator as it is usually written, with a mutex, the clock and a spin.
 */
#ifndef SLEET_BENCH_TEXTBOOK_H
#define SLEET_BENCH_TEXTBOOK_H

#include <pthread.h>

#include "timing.h"

struct textbook {
    pthread_mutex_t mutex;
    unsigned sequence_bits;
    uint64_t last_ms, sequence;
};

static inline uint64_t textbook_now_ms(void)
{
    return (uint64_t)(read_clock_ns(CLOCK_REALTIME) / 1000000 - 1288834974657);
}

/* Not inlined, since a library's would not be. */
__attribute__((noinline, unused)) static uint64_t textbook_next(struct textbook *generator)
{
    pthread_mutex_lock(&generator->mutex);
    uint64_t now_ms = textbook_now_ms();
    uint64_t mask = (UINT64_C(1) << generator->sequence_bits) - 1;
    generator->sequence = now_ms == generator->last_ms ? (generator->sequence + 1) & mask : 0;
    while (generator->sequence == 0 && now_ms <= generator->last_ms)
        now_ms = textbook_now_ms();
    generator->last_ms = now_ms;
    uint64_t id = now_ms << 22 | generator->sequence;
    pthread_mutex_unlock(&generator->mutex);
    return id;
}

#endif
