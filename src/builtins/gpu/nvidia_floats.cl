/* Float functions that count on the accuracy of NVIDIA's own estimates. There a program's call to NAME goes to
 * __nvidia_NAME. Each was measured against the function for doubles, at every float. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/gpu/nvidia_floats.cl"

#include "builtins/gpu/instructions.h"
#include "builtins/maths/coefficients.h"
#include "builtins/maths/maths.h"

#define SCALAR float
#define FMA __builtin_elementwise_fma

/* base^x times 2^shift, given log2(base). The power is 2^n times 2^f. Only n is kept within the exponents of floats, so
 * overflow and denormals come from the last product, and need no special case. */
HELPER float shifted_power(float x, float high, float low, int shift)
{
    const float steps = 253; /* from the least exponent to the greatest */
    float share = saturated(FMA(x, high / steps, (126 + shift) / steps));
    float biased = FMA(share, steps, ROUNDER + 1), minus_n = ROUNDER + (127 + shift) - biased;
    return rough_two_to_the(FMA(x, low, FMA(x, high, minus_n))) * as_float(as_uint(biased) << 23);
}

HELPER float shifted_exp(float x, int shift)
{
    return shifted_power(x, M_LOG2E_F, 0x1.4ae0cp-26f, shift);
}

HELPER float hyperbolic_cosine(float x)
{
    float growing = shifted_exp(ABS(x), -1);
    return FMA(rough_inverse(growing), 0.25f, growing);
}

/* Near zero the quotient would cancel, so a least-squares fit of tanh(x) / x takes its place. */
HELPER float hyperbolic_tangent(float x)
{
    float square = x * x, power = rough_two_to_the(ABS(x) * (2 * M_LOG2E_F));
    float series = POLYNOMIAL(square, -0x1.55554p-2f, 0x1.110a24p-3f, -0x1.b8a78p-5f, 0x1.5515ccp-6f, -0x1.83f554p-8f);
    float near = FMA(series * square, ABS(x), ABS(x));
    float far = FMA(rough_inverse(power + 1), -2.0f, 1.0f);
    return COPYSIGN(choose(ABS(x) >= 0.6f, far, near), x);
}

HELPER float hyperbolic_sine(float x)
{
    float growing = shifted_exp(ABS(x), -1), square = x * x;
    float series = POLYNOMIAL(square, 1.0f / 6, 1.0f / 120, 1.0f / 5040, 1.0f / 362880, 1.0f / 39916800);
    float near = FMA(series * square, ABS(x), ABS(x)), far = FMA(rough_inverse(growing), -0.25f, growing);
    return COPYSIGN(choose(ABS(x) >= 1.5f, far, near), x);
}

/* ln(2^exponent * (1 + f)), for 1 + f from sqrt(1/2) up to sqrt(2). */
HELPER float log_of_parts(float exponent, float f)
{
    float series = POLYNOMIAL(f, LOG_SQUARE_TERM, LOG_HIGHER_TERMS);
    return FMA(exponent, M_LN2_F, FMA(series * f, f, f));
}

/* The estimate is too rough near 1, so it only chooses the exponent. At the ends of the range it will do, special cases
 * and all. */
HELPER float logarithm(float x, float base)
{
    float estimate = binary_logarithm(x), rounded = estimate + ROUNDER, exponent = rounded - ROUNDER;
    float f = as_float(as_uint(x) - (as_uint(rounded) << 23)) - 1, rest = log_of_parts(-0.0f, f);
    bool is_ordinary = ABS(estimate) < 126;
    if (base == 2)
        return choose(is_ordinary, FMA(rest, M_LOG2E_F, exponent), estimate);
    if (base == 10)
        return choose(is_ordinary, FMA(exponent, LOG10_2_HIGH, FMA(rest, M_LOG10E_F, exponent * LOG10_2_LOW)),
                      estimate * (float)(M_LN2 / M_LN10));
    return choose(is_ordinary, log_of_parts(exponent, f), estimate * M_LN2_F);
}

/* ln(1 + x). The rounded sum gives only the exponent, and 1 and x are scaled apart. */
HELPER float log_of_sum(float x)
{
    float estimate = rough_log2(1 + x), rounded = estimate + ROUNDER;
    float scale = as_float(as_uint(1.0f) - (as_uint(rounded) << 23));
    return choose(ABS(estimate) < 126, log_of_parts(rounded - ROUNDER, FMA(x, scale, scale - 1)), estimate * M_LN2_F);
}

/* For zero, or a number of ordinary size. One step of Newton's makes it all but exact. */
HELPER float close_root(float x)
{
    float inverse = rough_inverse_root(x + FLT_MIN), estimate = x * inverse;
    return FMA(FMA(-estimate, estimate, x), 0.5f * inverse, estimate);
}

/* ln(1 + sum), for a sum that is twice a large x, and may then have overflowed. */
HELPER float log_with_root(float x, float sum)
{
    return log_of_sum(choose(x > 0x1p60f, x, sum)) + choose(x > 0x1p60f, M_LN2_F, 0);
}

HELPER float inverse_hyperbolic_sine(float x)
{
    float size = ABS(x), share = size * rough_inverse(1 + rough_root(FMA(x, x, 1.0f)));
    return COPYSIGN(log_with_root(size, FMA(size, share, size)), x);
}

HELPER float inverse_hyperbolic_cosine(float x)
{
    float excess = x - 1;
    return choose(x < 1, NAN, log_with_root(x, excess + rough_root(FMA(excess, x, excess))));
}

HELPER float inverse_hyperbolic_tangent(float x)
{
    float size = ABS(x), half_of_sum = size * rough_inverse(1 - size);
    return choose(size > 1, NAN, COPYSIGN(0.5f * log_of_sum(half_of_sum + half_of_sum), x));
}

/* Fit: arccosine. */
HELPER float inverse_cosine(float x, float half_turn, float radian)
{
    float series = POLYNOMIAL(ABS(x), 0x1.921fb6p0f, -0x1.b781c4p-3f, 0x1.6caebap-4f, -0x1.9d67fap-5f, 0x1.03496cp-5f,
                              -0x1.290c3cp-6f, 0x1.e44bc8p-8f, -0x1.7ea6fep-10f);
    float angle = rough_root(1 - ABS(x)) * series * radian;
    return choose(x < 0, half_turn - angle, angle);
}

HELPER float cube_root(float x)
{
    float estimate = rough_two_to_the(binary_logarithm(ABS(x)) * (1.0f / 3));
    float excess = FMA(ABS(x), -rough_inverse(estimate * estimate), estimate);
    return choose(x + x == x, x, COPYSIGN(FMA(excess, -1.0f / 3, estimate), x));
}

#define ROOT_NEAR_ONE close_root
#include "builtins/maths/arcsine.h"

/* clang-format off */
#define FOR_UNARY(F)                                                                                                   \
    F(exp, shifted_exp(x, 0)) F(exp2, two_to_the(x)) F(exp10, shifted_power(x, 0x1.a934fp1f, 0x1.2f346ep-24f, 0))      \
    F(sinh, hyperbolic_sine(x)) F(cosh, hyperbolic_cosine(x)) F(tanh, hyperbolic_tangent(x))                           \
    F(log, logarithm(x, M_E_F)) F(log2, logarithm(x, 2)) F(log10, logarithm(x, 10))                                    \
    F(log1p, COPYSIGN(log_of_sum(x), x))                                                                               \
    F(asinh, inverse_hyperbolic_sine(x)) F(acosh, inverse_hyperbolic_cosine(x))                                        \
    F(atanh, inverse_hyperbolic_tangent(x)) F(cbrt, cube_root(x)) F(round, TRUNC(x + COPYSIGN(0x1.fffffep-2f, x)))     \
    F(asin, arcsine(x, IN_RADIANS)) F(asinpi, arcsine(x, IN_HALF_TURNS))                                               \
    F(acos, inverse_cosine(x, IN_RADIANS)) F(acospi, inverse_cosine(x, IN_HALF_TURNS))
/* clang-format on */

#define FOR_SCALAR(name, result) UNARY(T, __nvidia_##name, result)
#define FOR_VECTOR(name, result) UNARY_BY_COMPONENT(float, __nvidia_##name)

#include "builtins/template/each_width.h"
#elif IS_VECTOR
FOR_UNARY(FOR_VECTOR)
#else
FOR_UNARY(FOR_SCALAR)
#endif
