/* Assertions, beside cmocka's own. */
#ifndef CLARION_TESTS_CHECKS_H
#define CLARION_TESTS_CHECKS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <CL/cl.h>
#include <cmocka.h>

#ifndef COUNT_OF
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* Unlike cmocka's fail_msg, the compiler and the analyser know that this does not return. */
#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define ASSERT_SUCCESS(call) check_status(CL_SUCCESS, (call), #call, __FILE__, __LINE__)
#define ASSERT_STATUS(expected, call) check_status((expected), (call), #call, __FILE__, __LINE__)
#define ASSERT_CONTAINS(text, part) check_contains((text), (part), __FILE__, __LINE__)

/* Compares scalars of any type bit by bit, except that a NaN equals any NaN, and names the first that differs. */
#define ASSERT_ARRAYS_EQUAL(actual, expected, count)                                                                   \
    check_arrays((actual), (expected), (count), sizeof(*(actual)), IS_REAL(*(actual)), __FILE__, __LINE__)

/* The array starts with these values. */
#define ASSERT_ELEMENTS(actual, ...)                                                                                   \
    ASSERT_ARRAYS_EQUAL(actual, ((__typeof__ (*(actual))[]){__VA_ARGS__}),                                             \
                        COUNT_OF(((__typeof__ (*(actual))[]){__VA_ARGS__})))

#define IS_REAL(value) _Generic((value), float: true, double: true, default: false)

__attribute__((noreturn, format(printf, 3, 4))) void fail_at(const char *file, int line, const char *format, ...);
void check_status(cl_int expected, cl_int actual, const char *call, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_arrays(const void *actual, const void *expected, size_t count, size_t element_size, bool is_real,
                  const char *file, int line);

#endif
