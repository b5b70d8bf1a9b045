/* Where a generator stands. On the local store these words are shared by every process. */
#ifndef SLEET_STORE_CURSOR_H
#define SLEET_STORE_CURSOR_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct cursor {
    /*
     * The next position to issue; it only rises. For a snowflake it is tick * scale + sequence,
     * for a stamp period * scale + the count taken, and for a sequence the value.
     */
    _Atomic uint64_t position;
    uint64_t unused[7]; /* the position has its cache line to itself */

    _Atomic uint64_t seen_ms; /* snowflakes: the highest clock reading that an ID was made at */
    _Atomic int64_t due_ns; /* snowflakes: when, on the monotonic clock, a lead may next advance */
};

static inline void raise_word(_Atomic uint64_t *word, uint64_t value)
{
    uint64_t old = atomic_load(word);
    while (old < value && !atomic_compare_exchange_weak(word, &old, value))
        continue;
}

#endif
