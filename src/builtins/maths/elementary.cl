/* The maths functions that are a few operations on whole vectors of any floating-point type. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/elementary.cl"
#include "builtins/template/each_floating.h"
#else

UNARY(T, fabs, ABS(x))
UNARY(T, sqrt, SQRT(x))
UNARY(T, trunc, TRUNC(x))
UNARY(T, ceil, __builtin_elementwise_ceil(x))
UNARY(T, floor, __builtin_elementwise_floor(x))
UNARY(T, rint, __builtin_elementwise_rint(x))
UNARY(T, round, __builtin_elementwise_round(x))
BINARY(T, copysign, COPYSIGN(x, y))
BINARY(T, fmax, MAX(x, y))
BINARY(T, fmin, MIN(x, y))

#if IS_VECTOR
BUILTIN T fmax(T x, SCALAR y)
{
    return MAX(x, (T)y);
}

BUILTIN T fmin(T x, SCALAR y)
{
    return MIN(x, (T)y);
}
#endif

BUILTIN T mad(T x, T y, T addend)
{
    return x * y + addend;
}

#if BITS == 16
/* In a double, the sum is inexact only where it is far from half-way between two halves. In a float it is not so. */
BUILTIN T fma(T x, T y, T addend)
{
    typedef VECTOR_OF(double) wide;
    return VECTOR_OF(convert_half)(CAST(wide, x) * CAST(wide, y) + CAST(wide, addend));
}
#else
BUILTIN T fma(T x, T y, T addend)
{
    return __builtin_elementwise_fma(x, y, addend);
}
#endif

BUILTIN T fdim(T x, T y)
{
    T difference = x - y;
    return x <= y ? (T)0 : difference;
}

BUILTIN T maxmag(T x, T y)
{
    T on_tie = MAX(x, y), unless_x = ABS(y) > ABS(x) ? y : on_tie;
    return ABS(x) > ABS(y) ? x : unless_x;
}

BUILTIN T minmag(T x, T y)
{
    T on_tie = MIN(x, y), unless_x = ABS(y) < ABS(x) ? y : on_tie;
    return ABS(x) < ABS(y) ? x : unless_x;
}

BUILTIN T nan(U code)
{
    const UNSIGNED_OF(SCALAR) quiet_bit = 1ul << (FRACTION_BITS - 1);
    return AS(T, (U)(AS(U, (T)INFINITY) | quiet_bit | (code & (U)(quiet_bit - 1))));
}

BUILTIN T nextafter(T x, T towards)
{
    T stepped = AS(T, (U)(AS(U, x) + ((x < towards) == (x > (T)0) ? (U)1 : (U)-1)));
    T from_zero = COPYSIGN(AS(T, (U)1), towards), not_a_number = x + towards;
    T next = x == (T)0 ? from_zero : stepped;
    next = x == towards ? towards : next;
    return x != x || towards != towards ? not_a_number : next;
}

#if !IS_VECTOR
BUILTIN T fract(T x, private T *whole)
{
    const T below_one = AS(T, (U)(AS(U, (T)1) - 1));
    *whole = __builtin_elementwise_floor(x);
    T difference = x - *whole, fraction = difference > below_one ? below_one : difference, zero = COPYSIGN((T)0, x);
    return x == 0 || ABS(x) == INFINITY ? zero : fraction;
}

BUILTIN T modf(T x, private T *whole)
{
    *whole = TRUNC(x);
    T fraction = x - *whole;
    return COPYSIGN(ABS(x) == INFINITY ? (T)0 : fraction, x);
}
#endif

#endif
