/* The float error functions. */
#include "builtins/maths/maths.h"

/* From here up, erfc rounds to zero. */
#define LARGEST_ARGUMENT 11.0f

/* For |x| <= 3/4. */
HELPER float erf_near_zero(float x)
{
    return x * POLYNOMIAL(x * x, 0x1.20dd74p0f, -0x1.81269ap-2f, 0x1.ce10b2p-4f, -0x1.b5f456p-6f, 0x1.42d6bp-8f,
                          -0x1.214ebep-11f);
}

/* erfc(x) * e^(x^2), for 0 <= x <= LARGEST_ARGUMENT. */
HELPER float scaled_erfc(float x)
{
    float inverse = 1 / (x + 2);
    return inverse * POLYNOMIAL((x - 2) * inverse, 0x1.058672p0f, -0x1.5fd38ep-1f, 0x1.1e2d5cp-2f, -0x1.2a7be8p-5f,
                                -0x1.60017ep-6f, 0x1.a617dcp-8f, 0x1.86d6f2p-9f, -0x1.8ddbf4p-11f, -0x1.e79ee6p-12f);
}

BUILTIN float erf(float x)
{
    float size = limit(ABS(x), 0, 4), far = multiply_add(exp(-size * size), -scaled_erfc(size), 1);
    return choose(size < 0.75f, erf_near_zero(x), COPYSIGN(far, x));
}

BUILTIN float erfc(float x)
{
    float size = limit(ABS(x), 0, LARGEST_ARGUMENT);
    float tail = __clarion_wide_exp2((double)size * size * -M_LOG2E) * scaled_erfc(size);
    return choose(size < 0.5f, 1 - erf_near_zero(x), choose(x < 0, 2 - tail, tail));
}
