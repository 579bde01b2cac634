/* The float and double functions that read or change an exponent. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/exponent.cl"
#include "builtins/maths/maths.h"
#include "builtins/template/float_and_double.h"
#else

HELPER bool has_exponent(T x)
{
    return (x != 0) & (ABS(x) < INFINITY);
}

BUILTIN T frexp(T x, private int *exponent)
{
    const U field = AS(U, (T)INFINITY);
    bool is_denormal = ABS(x) < SMALLEST_NORMAL;
    U bits = AS(U, choose(is_denormal, x * (T)0x1p64, x));
    int found = (int)((bits & field) >> FRACTION_BITS) - (EXPONENT_BIAS - 1) - (is_denormal ? 64 : 0);
    *exponent = has_exponent(x) ? found : 0;
    return choose(has_exponent(x), AS(T, (bits & ~field) | AS(U, (T)0.5)), x);
}

BUILTIN int ilogb(T x)
{
    int exponent, special = x == 0 ? FP_ILOGB0 : (x != x ? FP_ILOGBNAN : INT_MAX);
    frexp(x, &exponent);
    return has_exponent(x) ? exponent - 1 : special;
}

BUILTIN T logb(T x)
{
    return choose(has_exponent(x), (T)ilogb(x), choose(x == 0, (T)-INFINITY, ABS(x)));
}

/* Scaling a normalised value in two halves rounds only once. */
BUILTIN T ldexp(T x, int n)
{
    int exponent;
    T fraction = frexp(x, &exponent);
    int total = MIN(MAX(add_sat(exponent, n), -3 * EXPONENT_BIAS / 2), 3 * EXPONENT_BIAS / 2), first = total >> 1;
    return fraction * AS(T, (U)(first + EXPONENT_BIAS) << FRACTION_BITS) *
           AS(T, (U)(total - first + EXPONENT_BIAS) << FRACTION_BITS);
}

#endif
