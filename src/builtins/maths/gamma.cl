/* The gamma function. Going through lgamma would magnify that function's error hundreds of times. */
#include "builtins/maths/maths.h"

#define STIRLING_THRESHOLD 10
#define SQRT_2_PI 0x1.40d931ff62706p1

/* 1 / gamma(1 + t) for |t| <= 1/2 */
HELPER double reciprocal_near_one(double t)
{
    return POLYNOMIAL(t, 1, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa26p-1, -0x1.5815e8fa271bdp-5, 0x1.5512320b4335dp-3,
                      -0x1.59af103c2ea4p-5, -0x1.3b4af282db7f3p-7, 0x1.d919c5241476bp-8, -0x1.317113a5c72bep-10,
                      -0x1.c364f8d471703p-13, 0x1.0c8ab35e92af3p-13, -0x1.51cfa75333444p-16, -0x1.50392874c953cp-20,
                      0x1.306383acb475ap-20, -0x1.aec93c76f76c9p-23, 0x1.333391aae280bp-28);
}

/* gamma(x + 1) = x gamma(x), in steps towards zero, which are exact. */
HELPER double by_recurrence(double x)
{
    double numerator = 1, denominator = 1;
    for (; x < -0.5; x++)
        denominator *= x;
    if (x < 0.5)
        denominator *= x;
    else
        for (x--; x > 0.5; x--)
            numerator *= x;
    return numerator / (denominator * reciprocal_near_one(x));
}

/* Stirling's series, reflected for a negative x. The power is in two halves, since the whole overflows too soon. */
HELPER double by_stirling(double x)
{
    double size = MIN(ABS(x), 200.0), inverse = 1 / size, inverse_square = inverse * inverse;
    double series = POLYNOMIAL(inverse_square, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188,
                               -691.0 / 360360, 1.0 / 156, -3617.0 / 122400);
    double root = powr(size, 0.5 * size - 0.25), rest = root * exp(-size) * (SQRT_2_PI * exp(series * inverse));
    return x > 0 ? rest * root : M_PI / (size * sinpi(x) * rest) / root;
}

BUILTIN double tgamma(double x)
{
    if (x != x || (x <= -1 && x == TRUNC(x)))
        return NAN;
    return ABS(x) < STIRLING_THRESHOLD ? by_recurrence(x) : by_stirling(x);
}

BUILTIN float tgamma(float x)
{
    return (float)tgamma((double)x);
}
