/* Two small hashes. File names and checksums in the local store depend on hash_bytes. */
#ifndef SLEET_CORE_HASH_H
#define SLEET_CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* 2^64 divided by the golden ratio. */
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

/* 64-bit FNV-1a. */
static inline uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* Every bit of the result depends on every bit of the input. */
static inline uint64_t hash_number(uint64_t number)
{
    for (int round = 0; round < 3; round++) {
        number = (number + 1) * HASH_MULTIPLIER;
        number ^= number >> 32;
    }
    return number;
}

#endif
