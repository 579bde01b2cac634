/* Exponentials and hyperbolic functions. Each is 2^n times a polynomial in what is left of its argument. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/exponential.cl"

#include "builtins/maths/maths.h"

/* Leaves n plus twice the bias in the low bits of a sum. */
#define BIASED_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)
/* Beyond every result's exponent, but within what scale can apply. */
#define LARGEST_POWER (1.7 * EXPONENT_BIAS)
#define LOG2_10 (M_LN10 / M_LN2)
/* Below this, a function with a slope of 1 at the origin equals its argument. */
#define TINY ((T)0x1p-60)

/* (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2 */
HELPER float exp_series(float r)
{
    return POLYNOMIAL(r, 0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555716p-5f, 0x1.1227c6p-7f, 0x1.6b740ep-10f);
}

HELPER double exp_series(double r)
{
    return POLYNOMIAL(r, 0x1.0000000000005p-1, 0x1.555555555553ep-3, 0x1.55555555520e9p-5, 0x1.1111111117abp-7,
                      0x1.6c16c17f3d57ep-10, 0x1.a01a017cbcd6bp-13, 0x1.a019a66b9b45ap-16, 0x1.71de75fdd77ecp-19,
                      0x1.28a2cd72cc3e2p-22, 0x1.ae89781de2e2dp-26);
}

#include "builtins/template/float_and_double.h"

#else

HELPER T exp_near_zero(T r)
{
    return multiply_add(multiply_add(exp_series(r), r, (T)1), r, (T)1);
}

/* x * 2^n, given n + BIASED_ROUNDER. It takes two steps, so that overflow and denormals need no special case. */
HELPER T scale(T x, T rounded)
{
    U both = AS(U, rounded), first = both >> 1;
    return x * AS(T, first << FRACTION_BITS) * AS(T, (both - first) << FRACTION_BITS);
}

/* Returns x - n ln(2), and stores n + BIASED_ROUNDER. */
HELPER T reduce(T x, private T *rounded)
{
    *rounded = multiply_add(x, (T)M_LOG2E, BIASED_ROUNDER);
    T n = *rounded - BIASED_ROUNDER;
    return multiply_add(n, -LN2_LOW, multiply_add(n, -LN2_HIGH, x));
}

BUILTIN T exp(T x)
{
    T rounded, r = reduce(limit(x, (T)(-LARGEST_POWER * M_LN2), (T)(LARGEST_POWER * M_LN2)), &rounded);
    return scale(exp_near_zero(r), rounded);
}

BUILTIN T exp2(T x)
{
    x = limit(x, (T)-LARGEST_POWER, (T)LARGEST_POWER);
    T rounded = x + BIASED_ROUNDER;
    return scale(exp_near_zero((x - (rounded - BIASED_ROUNDER)) * (T)M_LN2), rounded);
}

#if BITS == 32
float __clarion_wide_exp2(double x)
{
    x = limit(x, -LARGEST_POWER, LARGEST_POWER);
    float rounded = (float)x + BIASED_ROUNDER;
    return scale(exp_near_zero((float)(x - (rounded - BIASED_ROUNDER)) * M_LN2_F), rounded);
}
#endif

BUILTIN T exp10(T x)
{
    x = limit(x, (T)(-LARGEST_POWER / LOG2_10), (T)(LARGEST_POWER / LOG2_10));
    T rounded = multiply_add(x, (T)LOG2_10, BIASED_ROUNDER), n = rounded - BIASED_ROUNDER;
    T r = multiply_add(n, -LOG10_2_LOW, multiply_add(n, -LOG10_2_HIGH, x));
    return scale(exp_near_zero(r * (T)M_LN10), rounded);
}

/* (e^x - 1) / 4. It stops growing just past the point where sinh overflows, and so is always finite. */
HELPER T quarter_expm1(T x)
{
    T rounded, r = reduce(limit(x, (T)-40, (T)((EXPONENT_BIAS + 2.25) * M_LN2)), &rounded);
    T power = AS(T, (AS(U, rounded) - (EXPONENT_BIAS + 2)) << FRACTION_BITS);
    return multiply_add(multiply_add(exp_series(r), r * r, r), power, power - (T)0.25);
}

BUILTIN T expm1(T x)
{
    return choose(ABS(x) < TINY, x, 4 * quarter_expm1(x));
}

BUILTIN T sinh(T x)
{
    T quarter = quarter_expm1(ABS(x));
    T magnitude = multiply_add(quarter / (quarter + (T)0.25), (T)0.5, 2 * quarter);
    return choose(ABS(x) < TINY, x, COPYSIGN(magnitude, x));
}

BUILTIN T cosh(T x)
{
    T growing = multiply_add(quarter_expm1(ABS(x)), (T)2, (T)0.5);
    return growing + (T)0.25 / growing;
}

BUILTIN T tanh(T x)
{
    T quarter = quarter_expm1(2 * ABS(x));
    return choose(ABS(x) < TINY, x, COPYSIGN(quarter / (quarter + (T)0.5), x));
}

#endif
