/* Arithmetic on sizes and counts. */
#ifndef CLARION_UTIL_NUMBERS_H
#define CLARION_UTIL_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

/* SIZE_MAX stands for any result that is too large, and fails every check against a limit. */
static inline size_t saturating_size(uint64_t value)
{
    return value < SIZE_MAX ? (size_t)value : SIZE_MAX;
}

static inline size_t saturating_add(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t saturating_multiply(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* The greatest power of two that divides the value. */
static inline uint64_t lowest_bit(uint64_t value)
{
    return value & -value;
}

/* 1 for 0. */
static inline size_t power_of_two_below(size_t value)
{
    return value > 1 ? (size_t)1 << (63 - __builtin_clzll(value)) : 1;
}

static inline bool is_power_of_two(size_t value)
{
    return value && !(value & (value - 1));
}

static inline uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

#endif
