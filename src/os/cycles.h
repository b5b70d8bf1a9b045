/* The CPU's cycle counter, and the kernel's name for the clock source that rests on it. */
#ifndef SLEET_OS_CYCLES_H
#define SLEET_OS_CYCLES_H

#include <stdint.h>

#if defined(__x86_64__)

#define CYCLES_CLOCK_SOURCE "tsc"

static inline uint64_t cycles_now(void)
{
    return __builtin_ia32_rdtsc();
}

#elif defined(__aarch64__)

#define CYCLES_CLOCK_SOURCE "arch_sys_counter"

/* Without the barrier the CPU may read the counter well before the instruction is due. */
static inline uint64_t cycles_now(void)
{
    uint64_t cycles;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(cycles));
    return cycles;
}

#else

#define CYCLES_CLOCK_SOURCE "none"

static inline uint64_t cycles_now(void)
{
    return 0;
}

#endif

#endif
