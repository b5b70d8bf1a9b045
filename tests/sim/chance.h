/*
 * The run's one source of randomness. It uses integers alone, so a seed means the same on every
 * machine. Draw at most once in an expression: C leaves the order of operands open.
 */
#ifndef SLEET_SIM_CHANCE_H
#define SLEET_SIM_CHANCE_H

#include <stdbool.h>
#include <stdint.h>

void chance_seed(uint64_t seed);
uint64_t chance_bits(void);

/* Both ends are possible. */
int64_t chance_between(int64_t low, int64_t high);

/* The same for low >= 1, with each order of magnitude about as likely as any other. */
int64_t chance_scale(int64_t low, int64_t high);

/* Never true for n = 0. */
bool chance_one_in(int64_t n);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CHANCE_PICK(array) ((array)[chance_bits() % COUNT_OF(array)])

#endif
