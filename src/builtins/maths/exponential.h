/* The steps of an exponential: it is 2^n times a polynomial in what is left of its argument. A template's part. */
#include "builtins/maths/coefficients.h"

#ifndef BIASED_ROUNDER
/* Leaves n plus twice the bias in the low bits of a sum. */
#define BIASED_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)
/* Beyond every result's exponent, but within what scale can apply. */
#define LARGEST_POWER (1.7 * EXPONENT_BIAS)
#define LARGEST_LOGARITHM ((T)(LARGEST_POWER * M_LN2))
#endif

/* (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2 */
HELPER T exp_series(T r)
{
#if BITS == 32
    return SERIES(r, 0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555716p-5f, 0x1.1227c6p-7f, 0x1.6b740ep-10f);
#else
    return SERIES(r, DOUBLE_EXP_TERMS);
#endif
}

HELPER T expm1_near_zero(T r)
{
    return multiply_add(exp_series(r), r * r, r);
}

HELPER T exp_near_zero(T r)
{
    return expm1_near_zero(r) + 1;
}

/* n + BIASED_ROUNDER, for the n that is nearest to x / ln(2). */
HELPER T count_doublings(T x)
{
    return multiply_add(x, (T)M_LOG2E, BIASED_ROUNDER);
}

/* The rest are given n + BIASED_ROUNDER. This is x - n ln(2). */
HELPER T reduce(T x, T rounded)
{
    T n = rounded - BIASED_ROUNDER;
    return multiply_add(n, -LN2_LOW, multiply_add(n, -LN2_HIGH, x));
}

/* 2^(n + shift), which must be normal. */
HELPER T power_of_two(T rounded, int shift)
{
    return AS(T, (AS(U, rounded) + (shift - EXPONENT_BIAS)) << FRACTION_BITS);
}

/* x * 2^n. It takes two steps, so that overflow and denormals need no special case. */
HELPER T scale(T x, T rounded)
{
    if (__clarion_has_exponent_instructions())
        return PRIMITIVE(scale)(x, rounded - BIASED_ROUNDER);
    U both = AS(U, rounded), first = both >> 1;
    return x * AS(T, first << FRACTION_BITS) * AS(T, (both - first) << FRACTION_BITS);
}
