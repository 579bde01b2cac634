/* Exponentials and hyperbolic functions. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/exponential.cl"

#include "builtins/maths/maths.h"

#define LOG2_10 (M_LN10 / M_LN2)
/* Below this, a function with a slope of 1 at the origin equals its argument. */
#define TINY ((T)0x1p-60)

#include "builtins/template/float_and_double.h"
#else

#include "builtins/maths/exponential.h"

BUILTIN T exp(T x)
{
    x = limit(x, -LARGEST_LOGARITHM, LARGEST_LOGARITHM);
    T rounded = count_doublings(x);
    return scale(exp_near_zero(reduce(x, rounded)), rounded);
}

BUILTIN T exp2(T x)
{
    x = limit(x, (T)-LARGEST_POWER, (T)LARGEST_POWER);
    T rounded = x + BIASED_ROUNDER;
    return scale(exp_near_zero((x - (rounded - BIASED_ROUNDER)) * (T)M_LN2), rounded);
}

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
    x = at_most(x, (T)((EXPONENT_BIAS + 2.25) * M_LN2));
    T rounded = count_doublings(x), power = power_of_two(rounded, -2);
    return multiply_add(expm1_near_zero(reduce(x, rounded)), power, power - (T)0.25);
}

BUILTIN T expm1(T x)
{
    return choose(ABS(x) < TINY, x, 4 * quarter_expm1(at_least(x, (T)-40)));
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
    T twice = at_most(2 * ABS(x), (T)40), rounded = count_doublings(twice), power = power_of_two(rounded, 0);
    T grown = multiply_add(expm1_near_zero(reduce(twice, rounded)), power, power - 1);
    return COPYSIGN(grown / (grown + 2), x);
}

#endif
