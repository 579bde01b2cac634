/* The error functions. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/error_function.cl"

#include "builtins/maths/maths.h"

/* From here up, erfc rounds to 0. */
#define ERFC_REACH BY_PRECISION(10.1, 27.3)

/* erfc(x) * e^(x^2), from 0 to ERFC_REACH. Fit: erfc. */
HELPER float scaled_erfc(float x)
{
    return POLYNOMIAL(x, 0x1p0f, 0x1.3c8b98p0f, 0x1.75840cp-1f, 0x1.d35664p-3f, 0x1.0ac908p-5f) /
           POLYNOMIAL(x, 1, 0x1.2eb48ap1f, 0x1.32f1b8p1f, 0x1.524bc4p0f, 0x1.9e31d4p-2f, 0x1.d8dbd6p-5f);
}

HELPER double scaled_erfc(double x)
{
    return POLYNOMIAL(x, 0x1p0, 0x1.185e1e59aae13p1, 0x1.2fce9758c741fp1, 0x1.a24bce1ab4da5p0, 0x1.8f46f2c6d8a25p-1,
                      0x1.10e30553c46d4p-2, 0x1.0b0b5daaa82afp-4, 0x1.6a0b3d60fc573p-7, 0x1.36dd0aba20fdfp-10,
                      0x1.055447d5d7fddp-14) /
           POLYNOMIAL(x, 1, 0x1.a8ccd8dbbfbb5p1, 0x1.47924329de3cp2, 0x1.35f15a7d132ccp2, 0x1.8fb31f587dc5dp1,
                      0x1.705f5a1fe6f46p0, 0x1.eda63db327784p-2, 0x1.dda0e4a93f641p-4, 0x1.41c1fac86939bp-6,
                      0x1.137edcb1cc478p-9, 0x1.cf31a8f500ea2p-14);
}

#include "builtins/template/float_and_double.h"
#else

#include "builtins/maths/exponential.h"

#if BITS == 32
/* From 3.92 up it rounds to 1. Fit: erf_quotient. */
BUILTIN float erf(float x)
{
    float size = ABS(x), square = x * x;
    float quotient =
        size *
        POLYNOMIAL(square, 0x1.20dd74p0f, 0x1.87bbf2p-3f, 0x1.b10ecp-5f, 0x1.f281dep-9f, 0x1.2baec2p-12f,
                   0x1.125848p-19f) /
        POLYNOMIAL(square, 1, 0x1.01752p-1f, 0x1.d4dd32p-4f, 0x1.ecf5c8p-7f, 0x1.33312ap-10f, 0x1.3f6ad2p-15f);
    return COPYSIGN(choose(size >= 3.92f, 1.0f, at_most(quotient, 1.0f)), x);
}
#else
/* 1 - e^logarithm, which from 6 up rounds to 1. The error of ln(2) in one part counts for less as the power shrinks.
 * Fit: erf. */
BUILTIN double erf(double x)
{
    double size = at_most(ABS(x), 6.0);
    double logarithm =
        -size *
        POLYNOMIAL(size, 0x1.20dd750429b6dp0, 0x1.f836e5ea5b494p0, 0x1.a394abdfe24d7p0, 0x1.9ad5bc00c3f3cp-1,
                   0x1.ee364aa762041p-3, 0x1.589e9d7a35ee6p-5, 0x1.b3e91596c70b5p-9) /
        POLYNOMIAL(size, 1, 0x1.2e6a776a1f06dp0, 0x1.63d099b797ec8p-1, 0x1.d3bfee76c00f7p-3, 0x1.576310a865239p-5,
                   0x1.b4121b6d32917p-9, 0x1.3d5b4f8c0a303p-22, -0x1.fdeca3431b077p-26, 0x1.319c9726e1ac4p-30);
    double rounded = count_doublings(logarithm), power = power_of_two(rounded, 0);
    double r = multiply_add(rounded - BIASED_ROUNDER, -M_LN2, logarithm);
    return COPYSIGN(multiply_add(expm1_near_zero(r), -power, 1 - power), x);
}
#endif

BUILTIN T erfc(T x)
{
    T size = at_most(ABS(x), ERFC_REACH), rounded = count_doublings(-size * size), n = rounded - BIASED_ROUNDER;
    T r = multiply_add(n, -LN2_LOW, exact_multiply_add(-size, size, n * -LN2_HIGH));
    T tail = scale(exp_near_zero(r) * scaled_erfc(size), rounded);
    return choose(x < 0, 2 - tail, tail);
}

#endif
