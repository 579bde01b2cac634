/* The float and double functions that read or change an exponent. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/exponent.cl"
#include "builtins/maths/maths.h"
#include "builtins/template/float_and_double.h"
#else

/* By the product, so that a denormal which the device flushes there has none. */
HELPER bool has_exponent(T x)
{
    return (x * (T)0x1p64 != 0) & (ABS(x) < INFINITY);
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

BUILTIN T logb(T x)
{
    if (__clarion_has_exponent_instructions())
        return PRIMITIVE(exponent)(x);
    T size = ABS(x), exponent = top_fields(AS(U, size), EXPONENT_BIAS);
    if (RARELY(!is_normal(size))) {
        exponent = choose(size < INFINITY, top_fields(AS(U, size * (T)0x1p64), EXPONENT_BIAS + 64), size);
        exponent = choose(size * (T)0x1p64 == 0, (T)-INFINITY, exponent);
    }
    return exponent;
}

BUILTIN int ilogb(T x)
{
    int exponent = (int)(AS(U, ABS(x)) >> FRACTION_BITS) - EXPONENT_BIAS;
    if (RARELY(!is_normal(ABS(x)))) {
        frexp(x, &exponent);
        exponent = has_exponent(x) ? exponent - 1 : (ABS(x) < 1 ? FP_ILOGB0 : (x != x ? FP_ILOGBNAN : INT_MAX));
    }
    return exponent;
}

/* Multiplies by as much of 2^n as is a normal number, and leaves the rest in n. */
HELPER T scale_partly(T x, private int *n)
{
    int part = MIN(MAX(*n, 1 - EXPONENT_BIAS), EXPONENT_BIAS);
    *n -= part;
    return x * AS(T, (U)(uint)(part + EXPONENT_BIAS) << FRACTION_BITS);
}

/* The largest step is last. If an earlier one rounds, then the result is zero anyway. */
BUILTIN T ldexp(T x, int n)
{
    if (__clarion_has_exponent_instructions())
        return PRIMITIVE(scale)(x, (T)n);
    T last = scale_partly((T)1, &n), middle = scale_partly((T)1, &n);
    return scale_partly(x, &n) * middle * last;
}

#endif
