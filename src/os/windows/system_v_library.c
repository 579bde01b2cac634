/* The C library, for kernels. */
#include "os/windows/system_v.h"

#include "os/thread.h"

#include <math.h>
#include <string.h>

IMPORT(void *, memcpy, void *to, const void *from, size_t size)
{
    return memcpy(to, from, size);
}

IMPORT(void *, memmove, void *to, const void *from, size_t size)
{
    return memmove(to, from, size);
}

IMPORT(void *, memset, void *to, int byte, size_t size)
{
    return memset(to, byte, size);
}

IMPORT(int, memcmp, const void *left, const void *right, size_t size)
{
    return memcmp(left, right, size);
}

IMPORT(int, bcmp, const void *left, const void *right, size_t size)
{
    return memcmp(left, right, size);
}

IMPORT(int, sched_yield, void)
{
    os_thread_yield();
    return 0;
}

/* mingw's rint follows the x87's rounding mode, which is still the application's. */
static double nearest_even(double x)
{
    return fabs(x) < 0x1p52 ? copysign(fabs(x) + 0x1p52 - 0x1p52, x) : x;
}

/* Each has a version for floats, which computes with doubles. */
#define BOTH(name, expression, result, ...)                                                                            \
    IMPORT(result(double), name, __VA_ARGS__(double))                                                                  \
    {                                                                                                                  \
        return (result(double))(expression);                                                                           \
    }                                                                                                                  \
    IMPORT(result(float), name##f, __VA_ARGS__(float))                                                                 \
    {                                                                                                                  \
        return (result(float))(expression);                                                                            \
    }
#define REAL(real) real
#define INTEGER(real) int64_t
#define X(real) real x
#define X_AND_Y(real) real x, real y
#define X_AND_POWER(real) real x, int power
#define X_AND_PLACE(real) real x, int *power
#define UNARY(name) BOTH(name, name(x), REAL, X)
#define BINARY(name) BOTH(name, name(x, y), REAL, X_AND_Y)

// clang-format off
UNARY(ceil) UNARY(floor) UNARY(trunc) UNARY(round) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(log) UNARY(log2) UNARY(log10)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asin) UNARY(acos) UNARY(atan)
BINARY(fmin) BINARY(fmax) BINARY(fmod) BINARY(pow) BINARY(atan2)
BOTH(rint, nearest_even(x), REAL, X) BOTH(nearbyint, nearest_even(x), REAL, X) BOTH(roundeven, nearest_even(x), REAL, X)
BOTH(lrint, nearest_even(x), INTEGER, X) BOTH(llrint, nearest_even(x), INTEGER, X)
BOTH(lround, round(x), INTEGER, X) BOTH(llround, round(x), INTEGER, X)
BOTH(exp10, pow(10, x), REAL, X) BOTH(ldexp, ldexp(x, power), REAL, X_AND_POWER)
BOTH(frexp, frexp(x, power), REAL, X_AND_PLACE)

IMPORT(double, modf, double x, double *whole)
// clang-format on
{
    return modf(x, whole);
}

IMPORT(float, modff, float x, float *whole)
{
    return modff(x, whole);
}

IMPORT(void, sincos, double x, double *sine, double *cosine)
{
    *sine = sin(x);
    *cosine = cos(x);
}

IMPORT(void, sincosf, float x, float *sine, float *cosine)
{
    *sine = (float)sin(x);
    *cosine = (float)cos(x);
}

/* mingw's own fma rounds twice. */
IMPORT(double, fma, double a, double b, double c)
{
    return multiply_add_by_quads(a, b, c);
}

/* The product is exact. A sum that is not gets an odd last bit, so that rounding it again gives the right float. */
IMPORT(float, fmaf, float a, float b, float c)
{
    double product = (double)a * b, sum = product + c, part_of_c = sum - product;
    double error = (product - (sum - part_of_c)) + (c - part_of_c);
    uint64_t bits = REINTERPRET(uint64_t, sum);
    if (isfinite(sum) && error != 0 && !(bits & 1))
        bits = (error > 0) == (sum > 0) ? bits + 1 : bits - 1;
    return (float)REINTERPRET(double, bits);
}
