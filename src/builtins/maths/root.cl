/* Inverse square roots, cube roots and hypot. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/root.cl"

#include "builtins/maths/maths.h"

#include "builtins/template/float_and_double.h"
#else

/* value / sqrt(1 - error), for an error of up to 2^-13; with a larger one, twice its bits are right. */
HELPER T correct(T value, T error)
{
#if BITS == 32
    return multiply_add(value / 2, error, value);
#else
    return multiply_add(value * error, POLYNOMIAL(error, 1.0 / 2, 3.0 / 8, 5.0 / 16, 35.0 / 128), value);
#endif
}

/* Where the estimate is infinite or zero, it is the result. */
HELPER T refine_inverse_root(T x)
{
    T estimate = PRIMITIVE(inverse_root)(x), error = multiply_add(x * estimate, -estimate, (T)1);
    return choose(error > -1, correct(estimate, error), estimate);
}

BUILTIN T rsqrt(T x)
{
    return __clarion_inverse_root_bits() >= 14 ? refine_inverse_root(x) : 1 / SQRT(x);
}

#if BITS == 32
BUILTIN float native_rsqrt(float x)
{
    return __clarion_inverse_root_bits() ? refine_inverse_root(x) : 1 / SQRT(x);
}

BUILTIN float half_rsqrt(float x)
{
    return __clarion_inverse_root_bits() ? __clarion_inverse_root_32(x) : 1 / SQRT(x);
}
#endif

/* Keeps so few bits that the square is exact. */
HELPER T shorten(T x)
{
    return AS(T, AS(U, x) & -((U)1 << (FRACTION_BITS / 2 + 1)));
}

/* A third of a number's bits is nearly a third of its logarithm, so `inverse` starts within 4% of x^(-1/3). With
 * e = 1 - x inverse^3, the root is x inverse^2 (1 - e)^(-2/3). Fits: cube_root, inverse_cube_root. */
BUILTIN T cbrt(T x)
{
    bool is_denormal = ABS(x) < SMALLEST_NORMAL;
    T size = choose(is_denormal, ABS(x) * (T)0x1p60, ABS(x));
#if BITS == 32
    T inverse = shorten(AS(T, 0x54a21d2a - (AS(U, size) >> 16) * 0x5555));
#else
    T inverse = AS(T, 0x553ef0ff00000000 - (AS(U, size) >> 32) * 0x55555555);
    T rough_error = multiply_add(size * inverse, -(inverse * inverse), 1.0);
    inverse = shorten(multiply_add(
        inverse * rough_error,
        POLYNOMIAL(rough_error, 0x1.5552f4f75a187p-2, 0x1.ca5effb662afcp-3, 0x1.66cb05273c1d9p-3), inverse));
#endif
    T near = size * (inverse * inverse), error = multiply_add(near, -inverse, (T)1);
#if BITS == 32
    T series =
        SERIES(error, 0x1.555558p-1f, 0x1.1c71d4p-1f, 0x1.f99f7p-2f, 0x1.cf69bp-2f, 0x1.b98a24p-2f, 0x1.a4ecf4p-2f);
#else
    T series = POLYNOMIAL(error, 2.0 / 3, 5.0 / 9, 40.0 / 81);
#endif
    T root = multiply_add(near * error, series, near);
    root = choose(is_denormal, root * (T)0x1p-20, root);
    return COPYSIGN(choose(size < INFINITY, root, size), x);
}

/* For a finite x above zero. */
HELPER T quick_root(T x)
{
    if (BITS == 32 || __clarion_inverse_root_bits() < 14)
        return SQRT(x);
    T estimate = PRIMITIVE(inverse_root)(x), root = x * estimate;
    return correct(root, multiply_add(root, -estimate, (T)1));
}

/* The squares are taken in units of a power of two near the larger side. */
HELPER T scaled_hypot(T x, T y)
{
    const T largest_unit = 1 / SMALLEST_NORMAL;
    T larger = limit(at_least(ABS(x), ABS(y)), SMALLEST_NORMAL, largest_unit);
    U unit = AS(U, larger) & AS(U, (T)INFINITY);
    T inverse = AS(T, 2 * AS(U, (T)1) - unit), across = x * inverse, up = y * inverse;
    T length = SQRT(multiply_add(across, across, up * up)) * AS(T, unit);
    return choose((ABS(x) == INFINITY) | (ABS(y) == INFINITY), (T)INFINITY, length);
}

BUILTIN T hypot(T x, T y)
{
    const T least_square = BY_PRECISION(0x1p-100, 0x1p-960); /* A flushed term cannot show beside it. */
    T square = multiply_add(x, x, y * y), length = quick_root(square);
    if (RARELY(!((square >= least_square) & (square < INFINITY))))
        length = scaled_hypot(x, y);
    return length;
}

#endif
