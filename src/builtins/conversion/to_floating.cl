/* convert_half, convert_float and convert_double, with each rounding mode. T is the source. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/conversion/to_floating.cl"

#include "builtins/conversion/conversion.h"

#pragma OPENCL FP_CONTRACT OFF

enum direction { DIRECTION_rtz, DIRECTION_rtp, DIRECTION_rtn };

/* What to add to the bits of the nearest value to round in a direction. `excess` is positive if that value is larger
 * in magnitude than the exact one, and negative if it is smaller. */
HELPER int correction(enum direction direction, bool is_negative, int excess)
{
    bool towards_zero = direction == DIRECTION_rtz || (direction == DIRECTION_rtp) == is_negative;
    return towards_zero ? -(excess > 0) : excess < 0;
}

#define CORRECTED(to, nearest, direction, excess)                                                                      \
    AS(to, (SIGNED_OF(to))(AS(SIGNED_OF(to), nearest) + correction(direction, AS(SIGNED_OF(to), nearest) < 0, excess)))
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

#define NARROWING(to, from)                                                                                            \
    HELPER to directed_##to(from x, enum direction direction)                                                          \
    {                                                                                                                  \
        to nearest = (to)x;                                                                                            \
        return CORRECTED(to, nearest, direction, COMPARE(ABS((from)nearest), ABS(x)));                                 \
    }
NARROWING(half, float)
NARROWING(float, double)

/* `high` is 0 or the larger in magnitude, so the error of the sum is exact. */
HELPER double directed_sum(double high, double low, enum direction direction)
{
    double nearest = high + low, error = (nearest - high) - low;
    return CORRECTED(double, nearest, direction, COMPARE(nearest < 0 ? -error : error, 0));
}

/* Rounding to an odd float keeps the fact that bits were lost, so that rounding again is harmless. */
HELPER half nearest_half(double x)
{
    float truncated = directed_float(x, DIRECTION_rtz);
    return (half)as_float(as_int(truncated) | (truncated != x));
}

/* To a half, a denormal is as good as the least normal floats, which no device flushes. */
HELPER float without_denormal(float x)
{
    return as_float(as_uint(x) | (uint)((as_uint(x) & 0x7fffffff) - 1 < 0x7fffff) << 23);
}

/* Rounding twice in one direction is the same as rounding once, so each type is reached through the next wider. */
#define DIRECTED_double(mode) directed_sum((double)(x >> 32) * 0x1p32, (uint)x, DIRECTION##mode)
#define DIRECTED_float(mode) directed_float(convert_double##mode(x), DIRECTION##mode)
#define DIRECTED_half(mode) directed_half(without_denormal(convert_float##mode(x)), DIRECTION##mode)

#define DIRECTED_SCALAR(to, mode) CONVERSION(to, mode, DIRECTED_##to(mode))
#define PLAIN(to, mode) CONVERSION(to, mode, CAST(VECTOR_OF(to), x))
#define NEAREST(to) PLAIN(to, ) PLAIN(to, _rte)
#define FOR_DIRECTIONS(DEFINE, to) DEFINE(to, _rtz) DEFINE(to, _rtp) DEFINE(to, _rtn)
#define PRECISION (IS_FLOATING ? FRACTION_BITS : BITS)

#include "builtins/template/each_floating.h"
#include "builtins/template/each_integer.h"
#else

#if IS_VECTOR
#define DIRECTED CONVERSION_BY_COMPONENT
#else
#define DIRECTED DIRECTED_SCALAR
#endif

NEAREST(double)
#if PRECISION <= FRACTION_BITS_IN_double
FOR_DIRECTIONS(PLAIN, double)
#else
FOR_DIRECTIONS(DIRECTED, double)
#endif

NEAREST(float)
#if PRECISION <= FRACTION_BITS_IN_float
FOR_DIRECTIONS(PLAIN, float)
#else
FOR_DIRECTIONS(DIRECTED, float)
#endif

#if FRACTION_BITS != FRACTION_BITS_IN_double
NEAREST(half)
#elif IS_VECTOR
CONVERSION_BY_COMPONENT(half, )
CONVERSION_BY_COMPONENT(half, _rte)
#else
CONVERSION(half, , nearest_half(x))
CONVERSION(half, _rte, nearest_half(x))
#endif
#if PRECISION <= FRACTION_BITS_IN_half
FOR_DIRECTIONS(PLAIN, half)
#else
FOR_DIRECTIONS(DIRECTED, half)
#endif

#undef DIRECTED
#endif
