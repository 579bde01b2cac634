/* The integer functions. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/integer.cl"

#define WIDER_SCALAR JOIN(WIDER_THAN_, SCALAR)
#define WIDER VECTOR_OF(WIDER_SCALAR)
#define WIDER_THAN_char short
#define WIDER_THAN_uchar ushort
#define WIDER_THAN_short int
#define WIDER_THAN_ushort uint
#define WIDER_THAN_int long
#define WIDER_THAN_uint ulong

/* Limits a value of this or a wider type to the range of SCALAR. */
#define SATURATE(x) MIN(MAX(x, (__typeof__(x))MIN_OF(SCALAR)), (__typeof__(x))MAX_OF(SCALAR))

#include "builtins/template/each_integer.h"
#else

#if IS_SIGNED_INTEGER
BUILTIN U abs(T x)
{
    return AS(U, (T)ABS(x));
}

BUILTIN T add_sat(T x, T y)
{
    return SATURATE(__builtin_elementwise_add_sat(x, y));
}

BUILTIN T sub_sat(T x, T y)
{
    return SATURATE(__builtin_elementwise_sub_sat(x, y));
}
#else
BUILTIN U abs(T x)
{
    return x;
}

/* LLVM knows these forms even for the scalars that are promoted to int. */
BUILTIN T add_sat(T x, T y)
{
    return (T)MIN(x, (T)~y) + y;
}

BUILTIN T sub_sat(T x, T y)
{
    return (T)MAX(x, y) - y;
}
#endif

BUILTIN U abs_diff(T x, T y)
{
    return AS(U, (T)MAX(x, y)) - AS(U, (T)MIN(x, y));
}

BUILTIN T hadd(T x, T y)
{
    return (x & y) + ((x ^ y) >> 1);
}

BUILTIN T rhadd(T x, T y)
{
    return (x | y) - ((x ^ y) >> 1);
}

BUILTIN T max(T x, T y)
{
    return MAX(x, y);
}

BUILTIN T min(T x, T y)
{
    return MIN(x, y);
}

BUILTIN T clamp(T x, T lowest, T highest)
{
    return MIN(MAX(x, lowest), highest);
}

/* LLVM makes this a funnel shift. */
BUILTIN T rotate(T x, T count)
{
    U bits = AS(U, x), left = AS(U, count) & (U)(BITS - 1), right = -AS(U, count) & (U)(BITS - 1);
    return AS(T, (U)(bits << left | bits >> right));
}

BUILTIN T mad_hi(T x, T y, T addend)
{
    return AS(T, (U)(AS(U, mul_hi(x, y)) + AS(U, addend)));
}

#if IS_VECTOR
BUILTIN T max(T x, SCALAR y)
{
    return MAX(x, (T)y);
}

BUILTIN T min(T x, SCALAR y)
{
    return MIN(x, (T)y);
}

BUILTIN T clamp(T x, SCALAR lowest, SCALAR highest)
{
    return MIN(MAX(x, (T)lowest), (T)highest);
}

UNARY_BY_COMPONENT(SCALAR, clz)
UNARY_BY_COMPONENT(SCALAR, ctz)
UNARY_BY_COMPONENT(SCALAR, popcount)
#else
BUILTIN T clz(T x)
{
    return __builtin_clzg((U)x, BITS);
}

BUILTIN T ctz(T x)
{
    return __builtin_ctzg((U)x, BITS);
}

BUILTIN T popcount(T x)
{
    return __builtin_popcountg((U)x);
}
#endif

#if BITS == 32
/* Plain arithmetic, so that the analysis of indices sees through it. It is unsigned, since the product of two legal
 * operands may need 48 bits. */
BUILTIN T mul24(T x, T y)
{
    return AS(T, AS(U, x) * AS(U, y));
}

BUILTIN T mad24(T x, T y, T addend)
{
    return AS(T, AS(U, x) * AS(U, y) + AS(U, addend));
}
#endif

#if BITS < 64
BUILTIN T mul_hi(T x, T y)
{
    return CAST(T, CAST(WIDER, x) * CAST(WIDER, y) >> BITS);
}

BUILTIN T mad_sat(T x, T y, T addend)
{
    WIDER exact = CAST(WIDER, x) * CAST(WIDER, y) + CAST(WIDER, addend);
    return CAST(T, SATURATE(exact));
}

BUILTIN WIDER upsample(T high, U low)
{
    return CAST(WIDER, high) << BITS | CAST(WIDER, low);
}
#else
/* From products of 32-bit halves, which SIMD units have. The upper halves carry the signs. */
BUILTIN T mul_hi(T x, T y)
{
    T x_low = x & UINT_MAX, x_high = x >> 32, y_low = y & UINT_MAX, y_high = y >> 32;
    T first_cross = x_high * y_low + AS(T, AS(U, x_low) * AS(U, y_low) >> 32);
    T second_cross = x_low * y_high + (first_cross & UINT_MAX);
    return x_high * y_high + (first_cross >> 32) + (second_cross >> 32);
}

BUILTIN T mad_sat(T x, T y, T addend)
{
    U low = AS(U, x) * AS(U, y) + AS(U, addend);
    T carry = low < AS(U, addend) ? (T)1 : (T)0;
    T high = mul_hi(x, y) + (addend < (T)0 ? (T)-1 : (T)0) + carry;
    T high_if_fitting = AS(T, low) < (T)0 ? (T)-1 : (T)0;
    T limit = high < (T)0 ? (T)MIN_OF(SCALAR) : (T)MAX_OF(SCALAR);
    return high == high_if_fitting ? AS(T, low) : limit;
}
#endif

#endif
