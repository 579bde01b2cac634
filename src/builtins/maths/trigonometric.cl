/* sin, cos, tan and their forms in half turns. Each takes quarter turns off its argument, leaving r near zero. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/trigonometric.cl"

#include "builtins/maths/maths.h"

#define HUGE_ANGLE ((T)(BITS == 64 && __clarion_has_fma() ? 0x1p40f : 0x1p20f))

double __rare_sine(double x, uint quarter_turns);

/* angle - turns * pi / 2, with pi / 2 in parts whose products lose nothing that the cancellation would expose. All are
 * positive, so -0 stays as it is. */
HELPER float subtract_quarter_turns(float angle, float turns)
{
    if (!__clarion_has_fma())
        return (float)(angle - turns * 0x1.921fb544p0 - turns * 0x1.0b4611a626331p-34);
    angle = exact_multiply_add(turns, -0x1.921fb4p0f, angle);
    angle = exact_multiply_add(turns, -0x1.4442dp-24f, angle);
    return exact_multiply_add(turns, -0x1.846988p-48f, angle);
}

HELPER double subtract_quarter_turns(double angle, double turns)
{
    if (__clarion_has_fma()) {
        angle = exact_multiply_add(turns, -0x1.921fb54442d18p0, angle);
        angle = exact_multiply_add(turns, -0x1.1a62633145c06p-54, angle);
        return exact_multiply_add(turns, -0x1.c1cd129024e09p-107, angle);
    }
    return angle - turns * 0x1.921fb544p0 - turns * 0x1.0b4611a6p-34 - turns * 0x1.3198a2ep-69 -
           turns * 0x1.b839a252049c1p-104;
}

/* (sin(r) / r - 1) / r^2, given r^2, for a little over a quarter turn. Fit: sine, with the first
 * coefficient then raised by an ulp, so that the peak reaches 1 in spite of rounding. */
HELPER float sine_series(float square)
{
    return POLYNOMIAL(square, -0x1.555544p-3f, 0x1.110ddcp-7f, -0x1.9f4204p-13f, 0x1.5b3364p-19f);
}

HELPER double sine_series(double square)
{
    return multiply_add(SERIES(square, 0x1.11111111110c8p-7, -0x1.a01a01a014d76p-13, 0x1.71de3a52a117dp-19,
                               -0x1.ae6454d4baa97p-26, 0x1.6123cd1e263c3p-33, -0x1.ae438b95b54cdp-41,
                               0x1.88338437db964p-49),
                        square, -0x1.5555555555554p-3);
}

/* sinpi(r) / r, given r^2 <= 1/4. Fit: sinpi. */
HELPER float sinpi_series(float square)
{
    return POLYNOMIAL(square, 0x1.921fb6p1f, -0x1.4abbd8p2f, 0x1.466b28p1f, -0x1.328056p-1f, 0x1.407feep-4f);
}

HELPER double sinpi_series(double square)
{
    double series = SERIES(square, 0x1.466bc67759fc9p1, -0x1.32d2cce5e6484p-1, 0x1.5078346aa00b9p-4,
                           -0x1.e3074198be385p-8, 0x1.e8f01f82ea964p-12, -0x1.6f047e45f9be1p-16, 0x1.8f8666aed7302p-21);
    return POLYNOMIAL(square, 0x1.921fb54442d18p1, -0x1.4abbce625be39p2, series);
}

/* Pade's approximants to tan(r) / r, from its continued fraction: the numerator and the denominator, each less 1 and
 * over r^2. */
HELPER float2 tangent_series(float square)
{
    return (float2)(POLYNOMIAL(square, -1.0f / 9, 1.0f / 945), POLYNOMIAL(square, -4.0f / 9, 1.0f / 63));
}

HELPER double2 tangent_series(double square)
{
    return (double2)(POLYNOMIAL(square, -7.0 / 51, 1.0 / 255, -2.0 / 69615, 1.0 / 34459425),
                     POLYNOMIAL(square, -8.0 / 17, 7.0 / 255, -4.0 / 9945, 1.0 / 765765));
}

#include "builtins/template/float_and_double.h"

/* These have no path for huge angles, but their results stay in range. */
#define SCALAR float
UNARY(float, native_sin, sine(x))
UNARY(float, native_cos, cosine(x))
UNARY(float, native_tan, tangent(x))

#else

#include "builtins/maths/trigonometric.h"

/* The sine of r plus some half turns, whose count is in the low bits of `rounded`. Adding 0 keeps the sign of -0. */
HELPER T sine_after_half_turns(T r, T rounded)
{
    T square = r * r, sine = multiply_add(multiply_add(square, sine_series(square), (T)0), r, r);
    return AS(T, AS(U, limit(sine, (T)-1, (T)1)) ^ AS(U, rounded) << (BITS - 1));
}

/* Adding twice ROUNDER rounds to an even number. */
HELPER T sine(T x)
{
    T rounded = multiply_add(x, (T)M_2_PI, 2 * ROUNDER);
    return sine_after_half_turns(subtract_quarter_turns(x, rounded - 2 * ROUNDER), rounded);
}

HELPER T cosine(T x)
{
    T rounded = multiply_add(ABS(x), (T)M_2_PI, (T)1) + 2 * ROUNDER;
    return sine_after_half_turns(subtract_quarter_turns(ABS(x), rounded - 2 * ROUNDER - 1), rounded);
}

/* The tangent of r plus some quarter turns, given their count plus ROUNDER. */
HELPER T tangent_after_turns(T r, T rounded)
{
    T square = r * r;
    PAIR series = tangent_series(square);
    T rise = multiply_add(multiply_add(square, series.x, (T)0), r, r), run = multiply_add(square, series.y, (T)1);
    bool is_odd = AS(U, rounded) & 1;
    return choose(is_odd, -run, rise) / choose(is_odd, rise, run);
}

HELPER T tangent(T x)
{
    T rounded = multiply_add(x, (T)M_2_PI, ROUNDER);
    return tangent_after_turns(subtract_quarter_turns(x, rounded - ROUNDER), rounded);
}

BUILTIN T sin(T x)
{
    T result = sine(x);
    if (RARELY(ABS(x) >= HUGE_ANGLE))
        result = (T)__rare_sine(x, 0);
    return result;
}

BUILTIN T cos(T x)
{
    T result = cosine(x);
    if (RARELY(ABS(x) >= HUGE_ANGLE))
        result = (T)__rare_sine(x, 1);
    return result;
}

BUILTIN T tan(T x)
{
    T result = tangent(x);
    if (RARELY(ABS(x) >= HUGE_ANGLE))
        result = (T)(__rare_sine(x, 0) / __rare_sine(x, 1));
    return result;
}

BUILTIN T sincos(T x, private T *cosine)
{
    T rounded = multiply_add(x, (T)M_2_PI, ROUNDER), r = subtract_quarter_turns(x, rounded - ROUNDER);
    U is_odd = AS(U, rounded) << (BITS - 1);
    T sine = sine_after_turns(r, AS(U, rounded));
    *cosine =
        flip_sign(choose(AS(S, is_odd) < 0, -sine_near_zero(r), cosine_near_zero(r)), AS(U, rounded) << (BITS - 2));
    if (RARELY(ABS(x) >= HUGE_ANGLE)) {
        sine = (T)__rare_sine(x, 0);
        *cosine = (T)__rare_sine(x, 1);
    }
    return sine;
}

/* From -1 to 1. */
HELPER T without_whole_turns(T x)
{
    return multiply_add(RINT(x / 2), (T)-2, x);
}

/* Where the sum is too large to show the parity, r is 0. Adding 0 makes that positive, as it must be for a positive x.
 */
BUILTIN T sinpi(T x)
{
    T size = ABS(x), r = size - RINT(size);
    T signed_r = AS(T, AS(U, r) ^ AS(U, size + (T)((U)1 << FRACTION_BITS)) << (BITS - 1));
    return flip_sign(limit(multiply_add(signed_r, sinpi_series(r * r), (T)0), (T)-1, (T)1), AS(U, x));
}

BUILTIN T cospi(T x)
{
    T r = (T)0.5 - ABS(without_whole_turns(x));
    return limit(r * sinpi_series(r * r), (T)-1, (T)1);
}

/* A zero r is negative after one or two quarter turns, which gives the zeros and infinities their signs. */
BUILTIN T tanpi(T x)
{
    T half_turns = without_whole_turns(ABS(x)), rounded = multiply_add(half_turns, (T)2, ROUNDER);
    T r = multiply_add(rounded - ROUNDER, (T)-0.5, half_turns);
    T zero = flip_sign((T)0, (AS(U, rounded) + 1) << (BITS - 2));
    return flip_sign(tangent_after_turns(choose(r == 0, zero, r * (T)M_PI), rounded), AS(U, x));
}

#endif
