/* convert_TYPE, with each saturation and rounding mode, for the integer types. T is the source. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/conversion/to_integer.cl"

#include "builtins/conversion/conversion.h"

#define FOR_ROUNDING_MODES(DEFINE, to, saturation)                                                                     \
    DEFINE(to, saturation, _rte) DEFINE(to, saturation, _rtz) DEFINE(to, saturation, _rtp) DEFINE(to, saturation, _rtn)

#define ROUND_rte __builtin_elementwise_rint
#define ROUND_rtp __builtin_elementwise_ceil
#define ROUND_rtn __builtin_elementwise_floor
#define ROUND_rtz /* which the cast does */

/* The ends of the range that two integer types share. */
#define SHARED_MIN(to) (T)(SCALAR) MAX((long)MIN_OF(to), (long)MIN_OF(SCALAR))
#define SHARED_MAX(to) (T)(SCALAR) MIN((ulong)MAX_OF(to), (ulong)MAX_OF(SCALAR))

#define WITHOUT_ROUNDING(to, saturation, mode) CONVERSION(to, saturation##mode, CONVERT(to, saturation)(x))
#define FROM_INTEGER(to)                                                                                               \
    CONVERSION(to, , CAST(VECTOR_OF(to), x))                                                                           \
    CONVERSION(to, _sat, CAST(VECTOR_OF(to), MIN(MAX(x, SHARED_MIN(to)), SHARED_MAX(to))))                             \
    FOR_ROUNDING_MODES(WITHOUT_ROUNDING, to, ) FOR_ROUNDING_MODES(WITHOUT_ROUNDING, to, _sat)

#define ROUNDING(to, saturation, mode) CONVERSION(to, mode, CAST(VECTOR_OF(to), ROUND##mode(x)))
#define FROM_FLOATING(to, SATURATING)                                                                                  \
    CONVERSION(to, , CAST(VECTOR_OF(to), x))                                                                           \
    CONVERSION(to, _sat, CONVERT(to, _sat_rtz)(x))                                                                     \
    FOR_ROUNDING_MODES(ROUNDING, to, ) FOR_ROUNDING_MODES(SATURATING, to, _sat)

#define SATURATING_VECTOR(to, saturation, mode) CONVERSION_BY_COMPONENT(to, _sat##mode)
#define SATURATING_HALF(to, saturation, mode) CONVERSION(to, _sat##mode, CONVERT(to, _sat##mode)((float)x))

/* Clamps first, in the form of x86's maximum and minimum, which for an unsigned type also turns a NaN into 0. The top
 * of a wide type's range rounds up to a power of two, which is out of range, so that case is chosen afterwards. */
#define SATURATING_SCALAR(to, saturation, mode)                                                                        \
    BUILTIN to convert_##to##_sat##mode(T x)                                                                           \
    {                                                                                                                  \
        const T lowest = MIN_OF(to), highest = (T)MAX_OF(to);                                                          \
        T number = IS_SIGNED(to) && x != x ? 0 : x;                                                                    \
        T raised = number > lowest ? number : lowest;                                                                  \
        if (BITS_OF(to) < FRACTION_BITS)                                                                               \
            return (to)small_integer##mode(raised < highest ? raised : highest);                                       \
        T rounded = ROUND##mode(raised);                                                                               \
        return rounded < highest ? (to)rounded : MAX_OF(to);                                                           \
    }

#include "builtins/template/each_floating.h"
#include "builtins/template/each_integer.h"

#elif !IS_FLOATING
FOR_INTEGER_TYPES(FROM_INTEGER)
#elif IS_VECTOR
FOR_INTEGER_TYPES(FROM_FLOATING, SATURATING_VECTOR)
#elif BITS == 16
FOR_INTEGER_TYPES(FROM_FLOATING, SATURATING_HALF)
#else

/* Each takes a value below 2^(FRACTION_BITS - 1), and gives the low bits of the rounded one. */
HELPER S small_integer_rte(T x)
{
    return AS(S, x + (T)((S)3 << (FRACTION_BITS - 1)));
}

HELPER S small_integer_rtp(T x)
{
    return small_integer_rte(ROUND_rtp(x));
}

HELPER S small_integer_rtn(T x)
{
    return small_integer_rte(ROUND_rtn(x));
}

HELPER S small_integer_rtz(T x)
{
    return BITS == 32 ? (S)x : small_integer_rte(TRUNC(x));
}

FOR_INTEGER_TYPES(FROM_FLOATING, SATURATING_SCALAR)
#endif
