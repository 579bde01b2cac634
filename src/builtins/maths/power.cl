/* Float powers. Infinities in the logarithm give most special cases their results. */
#include "builtins/maths/maths.h"

HELPER float raise(float x, double y)
{
    return __clarion_wide_exp2(y * __clarion_wide_log2(x));
}

HELPER float raise_with_sign(float x, double y, bool is_odd)
{
    return COPYSIGN(raise(ABS(x), y), choose(is_odd, x, 1.0f));
}

BUILTIN float powr(float x, float y)
{
    return raise(x, y);
}

BUILTIN float pow(float x, float y)
{
    /* From 2^24 up, every float is even. */
    float small = choose(ABS(y) < 0x1p24f, y, 0.0f);
    int whole = (int)small;
    bool is_integer = (float)whole == small;
    float power = raise_with_sign(x, y, is_integer & whole & 1);
    power = choose((x < 0) & (x > -INFINITY) & !is_integer, NAN, power);
    return choose((y == 0) | (x == 1) | ((x == -1) & (ABS(y) == INFINITY)), 1.0f, power);
}

BUILTIN float pown(float x, int n)
{
    return choose(n == 0, 1.0f, raise_with_sign(x, n, n & 1));
}

BUILTIN float rootn(float x, int n)
{
    return choose((n == 0) | ((x < 0) & !(n & 1)), NAN, raise_with_sign(x, 1.0 / n, n & 1));
}

BUILTIN float hypot(float x, float y)
{
    float length = (float)SQRT(multiply_add((double)x, (double)x, (double)y * y));
    return choose((ABS(x) == INFINITY) | (ABS(y) == INFINITY), INFINITY, length);
}
