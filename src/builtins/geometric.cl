/* The geometric functions, which exist up to a width of 4. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/geometric.cl"

/* Multiplying by this, or by its reciprocal, brings a vector whose squares underflow or overflow back into range. */
#define RESCALE (BITS == 32 ? (SCALAR)0x1p100 : (SCALAR)0x1p600)
/* A sum of squares from here up has lost nothing that matters to underflow, even if denormals are flushed. */
#define SMALLEST_SAFE_SQUARE (BITS == 32 ? (SCALAR)0x1p-100 : (SCALAR)0x1p-960)

#include "builtins/template/each_floating.h"
#elif WIDTH + 0 <= 4

BUILTIN SCALAR dot(T x, T y)
{
#if IS_VECTOR
    SCALAR sum = x[0] * y[0];
    for (int i = 1; i < WIDTH; i++)
        sum += x[i] * y[i];
    return sum;
#else
    return x * y;
#endif
}

BUILTIN SCALAR distance(T x, T y)
{
    return length(x - y);
}

#if WIDTH + 0 == 3
BUILTIN T cross(T x, T y)
{
    return x.yzx * y.zxy - x.zxy * y.yzx;
}
#elif WIDTH + 0 == 4
BUILTIN T cross(T x, T y)
{
    return (T)(cross(x.xyz, y.xyz), (SCALAR)0);
}
#endif

#if !IS_VECTOR
BUILTIN T length(T x)
{
    return ABS(x);
}

BUILTIN T normalize(T x)
{
    T unit = COPYSIGN((T)1, x);
    return ABS(x) > 0 ? unit : x;
}
#elif BITS == 16
BUILTIN half length(T x)
{
    return (half)fast_length(CAST(VECTOR_OF(float), x));
}

BUILTIN T normalize(T x)
{
    return CAST(T, normalize(CAST(VECTOR_OF(float), x)));
}
#else
BUILTIN SCALAR length(T x)
{
    SCALAR square = dot(x, x);
    if (__builtin_expect((square < SMALLEST_SAFE_SQUARE) | (square == INFINITY), 0)) {
        T scaled = x * (square < 1 ? RESCALE : 1 / RESCALE);
        return SQRT(dot(scaled, scaled)) * (square < 1 ? 1 / RESCALE : RESCALE);
    }
    return SQRT(square);
}

HELPER T normalize_tiny(T x)
{
    T scaled = x * RESCALE;
    SCALAR square = dot(scaled, scaled);
    return square == 0 ? x : scaled * rsqrt(square);
}

/* The result is scaled down last, or its small components would underflow on the way. */
HELPER T normalize_huge(T x)
{
    T scaled = x * (1 / RESCALE), direction = COPYSIGN(ABS(x) == INFINITY ? (T)1 : (T)0, x);
    SCALAR square = dot(scaled, scaled);
    return square == INFINITY ? direction * rsqrt(dot(direction, direction)) : x * rsqrt(square) * (1 / RESCALE);
}

BUILTIN T normalize(T x)
{
    SCALAR square = dot(x, x);
    if (__builtin_expect((square < SMALLEST_SAFE_SQUARE) | (square == INFINITY), 0))
        return square < 1 ? normalize_tiny(x) : normalize_huge(x);
    return x * rsqrt(square);
}
#endif

#if BITS == 32
BUILTIN float fast_length(T x)
{
    return SQRT(dot(x, x));
}

BUILTIN float fast_distance(T x, T y)
{
    return fast_length(x - y);
}

BUILTIN T fast_normalize(T x)
{
    float square = dot(x, x), factor = rsqrt(square);
    return x * (square == 0 ? 1 : factor);
}
#endif

#endif
