/* For every unit test: cmocka, seeded chance, and checks on errors. */
#ifndef SLEET_TESTS_UNIT_SUPPORT_H
#define SLEET_TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sleet.h"

#define TEST(name) static void name(void **state __attribute__((unused)))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The cases that a property is tried on. */
#define CASES 5000

/* What the call under test writes to. */
extern sleet_error err;

/* The same series on every run, unless TEST_SEED gives another. */
uint64_t chance(void);
uint64_t chance_below(uint64_t bound);

/* Any number of bits, so that small values and the edges come up too. */
uint64_t chance_wide(void);

void check_result(int code, int expected, const char *words, const char *file, int line);

#define assert_ok(call) check_result((call), 0, "", __FILE__, __LINE__)
#define assert_refused(call, code, words) check_result((call), (code), (words), __FILE__, __LINE__)

/* The code of an opening function's result. */
#define OPENED(call) ((call) ? 0 : err.code)

/* Fails the test unless it opens. */
sleet_scheme *scheme_of(const char *const *options);

int64_t time_of(const char *text);

#endif
