#include "sim/chance.h"

#include "core/calendar.h"

static uint64_t state;

/* The SplitMix64 generator. */
uint64_t chance_bits(void)
{
    uint64_t bits = state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

void chance_seed(uint64_t seed)
{
    state = seed;
    state = chance_bits();
}

int64_t chance_between(int64_t low, int64_t high)
{
    return low + (int64_t)(chance_bits() % (uint64_t)(high - low + 1));
}

int64_t chance_scale(int64_t low, int64_t high)
{
    int doublings = 63 - __builtin_clzll((uint64_t)(high / low));
    int64_t least = low << chance_between(0, doublings);
    return chance_between(least, min_i64(2 * least - 1, high));
}

bool chance_one_in(int64_t n)
{
    return n > 0 && chance_bits() % (uint64_t)n == 0;
}
