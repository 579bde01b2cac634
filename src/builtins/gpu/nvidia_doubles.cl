/* As nvidia_floats.cl. A GPU has few units for doubles, so these spend none on unusual arguments, which go to the
 * portable functions. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/gpu/nvidia_doubles.cl"

#include "builtins/maths/coefficients.h"
#include "builtins/maths/maths.h"

#define SCALAR double
#define FMA __builtin_elementwise_fma

__attribute__((const)) double inverse_root(double x) __asm__("llvm.nvvm.rsqrt.approx.d");
/* Within 2^-19, for a normal number whose inverse is normal too. */
__attribute__((const)) double rough_inverse(double x) __asm__("llvm.nvvm.rcp.approx.ftz.d");

/* By the upper halves alone, so the bound must be short. False for a NaN. */
HELPER bool is_below(double x, double bound)
{
    return (as_uint2(x).y & INT_MAX) < as_uint2(bound).y;
}

/* e^r * 2^(n + shift), given n + ROUNDER. It must be normal. */
HELPER double scaled_exp(double r, double rounded, int shift)
{
    uint2 halves = as_uint2(POLYNOMIAL(r, 1, 1, DOUBLE_EXP_TERMS));
    halves.y += (as_uint2(rounded).x + shift) << 20;
    return as_double(halves);
}

HELPER double shifted_exp(double x, int shift)
{
    double rounded = FMA(x, M_LOG2E, ROUNDER), n = rounded - ROUNDER;
    return scaled_exp(FMA(n, -LN2_LOW, FMA(n, -LN2_HIGH, x)), rounded, shift);
}

HELPER double two_to_the(double x)
{
    double rounded = x + ROUNDER;
    return scaled_exp((x - (rounded - ROUNDER)) * M_LN2, rounded, 0);
}

HELPER double ten_to_the(double x)
{
    double rounded = FMA(x, M_LN10 / M_LN2, ROUNDER), n = rounded - ROUNDER;
    return scaled_exp(FMA(n, -LOG10_2_LOW, FMA(n, -LOG10_2_HIGH, x)) * M_LN10, rounded, 0);
}

/* (e^|x| + sign * e^-|x|) / 2 */
HELPER double hyperbolic(double x, double sign)
{
    double growing = shifted_exp(ABS(x), -1), estimate = rough_inverse(growing), error = FMA(-growing, estimate, 1.0);
    return FMA(FMA(FMA(error, error, error), estimate, estimate), sign / 4, growing);
}

HELPER double hyperbolic_sine(double x)
{
    if (!is_below(x, 1))
        return COPYSIGN(hyperbolic(x, -1), x);
    double square = x * x;
    double series = POLYNOMIAL(square, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880, 1.0 / 39916800, 1.0 / 6227020800,
                               1.0 / 1307674368000, 1.0 / 355687428096000);
    return FMA(series * square, x, x);
}

#define BELOW(bound, name, result) (RARELY(!is_below(x, bound)) ? name(x) : (result))

/* clang-format off */
#define FOR_UNARY(F)                                                                                                   \
    F(exp, BELOW(704, exp, shifted_exp(x, 0))) F(exp2, BELOW(1020, exp2, two_to_the(x)))                               \
    F(exp10, BELOW(306, exp10, ten_to_the(x))) F(cosh, BELOW(704, cosh, hyperbolic(x, 1)))                             \
    F(sinh, BELOW(704, sinh, hyperbolic_sine(x))) F(rsqrt, inverse_root(x))                                            \
    F(round, TRUNC(x + COPYSIGN(0x1.fffffffffffffp-2, x)))
/* clang-format on */

#define FOR_SCALAR(name, result) UNARY(T, __nvidia_##name, result)
#define FOR_VECTOR(name, result) UNARY_BY_COMPONENT(double, __nvidia_##name)

#include "builtins/template/each_width.h"
#elif IS_VECTOR
FOR_UNARY(FOR_VECTOR)
#else
FOR_UNARY(FOR_SCALAR)
#endif
