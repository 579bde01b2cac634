/* Remainders, which are exact. A float's are those of the same values as doubles. */
#include "builtins/maths/maths.h"

/* A float has 29 bits fewer than a double. Up to this, a quotient neither rounds up to an integer nor makes its
 * product inexact. */
#define SMALL_QUOTIENT 0x1p28

BUILTIN float fmod(float x, float y)
{
    double quotient = (double)x / y;
    if (__builtin_expect(!(ABS(quotient) < SMALL_QUOTIENT) | (ABS(y) == INFINITY), 0))
        return (float)fmod((double)x, (double)y);
    return COPYSIGN((float)multiply_add((double)(int)quotient, (double)-y, (double)x), x);
}

BUILTIN float remquo(float x, float y, private int *quotient)
{
    return (float)remquo((double)x, (double)y, quotient);
}

#define DEFINE_REMAINDER(type)                                                                                         \
    BUILTIN type remainder(type x, type y)                                                                             \
    {                                                                                                                  \
        int quotient;                                                                                                  \
        return remquo(x, y, &quotient);                                                                                \
    }
DEFINE_REMAINDER(float)
DEFINE_REMAINDER(double)
