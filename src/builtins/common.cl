/* The common functions. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/common.cl"
#include "builtins/template/each_floating.h"
#else

BUILTIN T clamp(T x, T lowest, T highest)
{
    return MIN(MAX(x, lowest), highest);
}

/* Unlike fmax and fmin, these need not pass over a NaN, and so are one instruction. */
BUILTIN T max(T x, T y)
{
    return x < y ? y : x;
}

BUILTIN T min(T x, T y)
{
    return y < x ? y : x;
}

BUILTIN T degrees(T angle)
{
    return angle * (SCALAR)(180 / M_PI);
}

BUILTIN T radians(T angle)
{
    return angle * (SCALAR)(M_PI / 180);
}

BUILTIN T mix(T x, T y, T share)
{
    return x + (y - x) * share;
}

BUILTIN T step(T edge, T x)
{
    return x < edge ? (T)0 : (T)1;
}

BUILTIN T smoothstep(T start, T end, T x)
{
    T share = (x - start) / (end - start), raised = share > (T)0 ? share : (T)0, t = raised < (T)1 ? raised : (T)1;
    return t * t * ((T)3 - (T)2 * t);
}

BUILTIN T sign(T x)
{
    T unit = COPYSIGN(x == (T)0 ? (T)0 : (T)1, x);
    return x == x ? unit : (T)0;
}

#if IS_VECTOR
BUILTIN T clamp(T x, SCALAR lowest, SCALAR highest)
{
    return clamp(x, (T)lowest, (T)highest);
}

BUILTIN T max(T x, SCALAR y)
{
    return max(x, (T)y);
}

BUILTIN T min(T x, SCALAR y)
{
    return min(x, (T)y);
}

BUILTIN T mix(T x, T y, SCALAR share)
{
    return mix(x, y, (T)share);
}

BUILTIN T step(SCALAR edge, T x)
{
    return step((T)edge, x);
}

BUILTIN T smoothstep(SCALAR start, SCALAR end, T x)
{
    return smoothstep((T)start, (T)end, x);
}
#endif

#endif
