/* The float functions for which a GPU has instructions. A program's call to NAME goes to __gpu_NAME where that exists;
 * the library's own calls do not, so they keep the accuracy that they count on. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/gpu/maths.cl"

#include "builtins/gpu/instructions.h"
#include "builtins/maths/arctangent.h"

#define LOG10_2 ((float)(M_LN2 / M_LN10))

/* The portable functions take the points whose squares are near the ends of the range, but for the origin. */
HELPER bool is_ordinary_point(float x, float y)
{
    float square = __builtin_elementwise_fma(x, x, y * y);
    return __builtin_expect(((square >= 0x1p-100f) | (ABS(x) + ABS(y) == 0)) & (square <= 0x1p100f), 1);
}

HELPER float direction(float y, float x)
{
    float up = ABS(y), across = ABS(x), run = __builtin_fmaxf(__builtin_fmaxf(up, across), FLT_MIN);
    float slope = __builtin_fminf(up, across) * rough_inverse(run), square = slope * slope;
    float angle = __builtin_elementwise_fma(slope * square, atan_series(square), slope);
    angle = choose(up > across, M_PI_2_F - angle, angle);
    return COPYSIGN(choose(as_int(x) < 0, M_PI_F - angle, angle), y);
}

/* clang-format off */
#define FOR_UNARY(F)                                                                                                   \
    F(sqrt, root(x)) F(rsqrt, inverse_root(x))                                                                         \
    F(half_sqrt, root(x)) F(half_rsqrt, inverse_root(x)) F(half_exp2, two_to_the(x))                                   \
    F(half_exp, two_to_the(x * M_LOG2E_F))                                                                             \
    F(native_sqrt, rough_root(x)) F(native_rsqrt, rough_inverse_root(x)) F(native_recip, rough_inverse(x))             \
    F(native_exp2, rough_two_to_the(x)) F(native_exp, rough_two_to_the(x * M_LOG2E_F))                                 \
    F(native_exp10, rough_two_to_the(x * (1 / LOG10_2))) F(native_log2, rough_log2(x))                                 \
    F(native_log, rough_log2(x) * M_LN2_F) F(native_log10, rough_log2(x) * LOG10_2)                                    \
    F(native_sin, rough_sin(x)) F(native_cos, rough_cos(x)) F(native_tan, rough_sin(x) * rough_inverse(rough_cos(x)))
#define FOR_BINARY(F)                                                                                                  \
    F(hypot, is_ordinary_point(x, y) ? rough_root(__builtin_elementwise_fma(x, x, y * y)) : hypot(x, y))               \
    F(atan2, is_ordinary_point(x, y) ? direction(x, y) : atan2(x, y))                                                  \
    F(native_divide, x * rough_inverse(y)) F(native_powr, rough_two_to_the(y * rough_log2(x)))
/* clang-format on */

#define SCALAR_UNARY(name, result) UNARY(T, __gpu_##name, result)
#define SCALAR_BINARY(name, result) BINARY(T, __gpu_##name, result)
#define VECTOR_UNARY(name, result) UNARY_BY_COMPONENT(float, __gpu_##name)
#define VECTOR_BINARY(name, result) BINARY_BY_COMPONENT(__gpu_##name, float)

#define SCALAR float
#include "builtins/template/each_width.h"
#else

#if IS_VECTOR
FOR_UNARY(VECTOR_UNARY)
FOR_BINARY(VECTOR_BINARY)
#else
FOR_UNARY(SCALAR_UNARY)
FOR_BINARY(SCALAR_BINARY)
#endif

#if WIDTH + 0 <= 4
UNARY(float, __gpu_fast_length, root(dot(x, x)))
BINARY(float, __gpu_fast_distance, __gpu_fast_length(x - y))

BUILTIN T __gpu_fast_normalize(T x)
{
    float square = dot(x, x);
    return x * (square == 0 ? 1 : inverse_root(square));
}
#endif

/* Vectors whose squares are near the ends of the range take a slower way. */
#if IS_VECTOR && WIDTH + 0 <= 4
HELPER bool is_moderate(T x)
{
    float square = dot(x, x);
    return __builtin_expect((square >= 0x1p-100f) & (square <= 0x1p100f), 1);
}

HELPER float rescaled_length(T x)
{
    bool is_tiny = dot(x, x) < 1;
    T scaled = x * (is_tiny ? 0x1p100f : 0x1p-80f);
    return rough_root(dot(scaled, scaled)) * (is_tiny ? 0x1p-100f : 0x1p80f);
}

UNARY(float, __gpu_length, is_moderate(x) ? rough_root(dot(x, x)) : rescaled_length(x))
BINARY(float, __gpu_distance, __gpu_length(x - y))
UNARY(T, __gpu_normalize, is_moderate(x) ? x *rough_inverse_root(dot(x, x)) : normalize(x))
#endif

#endif
