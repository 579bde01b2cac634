/* sin, cos, tan and their forms in half turns. Each takes quarter turns off its argument, leaving r near zero. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/trigonometric.cl"

#include "abi/primitives.h"
#include "builtins/maths/maths.h"

#define HUGE_ANGLE 0x1p20f
#define PAIR JOIN(SCALAR, 2)

/* angle - turns * pi / 2, with pi / 2 in parts whose products lose nothing that the cancellation would expose. */
HELPER float subtract_quarter_turns(float angle, float turns)
{
    if (!__clarion_has_fma())
        return (float)(angle - turns * 0x1.921fb544p0 - turns * 0x1.0b4611a626331p-34);
    angle = __builtin_fmaf(turns, -0x1.921fb6p0f, angle);
    angle = __builtin_fmaf(turns, 0x1.777a5cp-25f, angle);
    return __builtin_fmaf(turns, 0x1.ee59dap-50f, angle);
}

HELPER double subtract_quarter_turns(double angle, double turns)
{
    angle = multiply_add(turns, -0x1.921fb544p0, angle);
    angle = multiply_add(turns, -0x1.0b4611a6p-34, angle);
    angle = multiply_add(turns, -0x1.3198a2ep-69, angle);
    return multiply_add(turns, -0x1.b839a252049c1p-104, angle);
}

/* (sin(r) / r - 1) / r^2 and cos(r), given r^2. A float's count of turns is inexact, so its |r| may reach 0.83. */
HELPER float sin_series(float square)
{
    return POLYNOMIAL(square, -0x1.55553ep-3f, 0x1.110486p-7f, -0x1.9862b4p-13f);
}

HELPER float cos_series(float square)
{
    return POLYNOMIAL(square, 1, -0.5f, 0x1.555546p-5f, -0x1.6c09cp-10f, 0x1.993bcep-16f);
}

HELPER double sin_series(double square)
{
    return POLYNOMIAL(square, -0x1.5555555555548p-3, 0x1.111111110f731p-7, -0x1.a01a019be95bdp-13,
                      0x1.71de355574fa2p-19, -0x1.ae5e4bd155b8ap-26, 0x1.5d8b728c2de63p-33);
}

HELPER double cos_series(double square)
{
    return POLYNOMIAL(square, 1, -0.5, 0x1.555555555554bp-5, -0x1.6c16c16c15015p-10, 0x1.a01a019c8f259p-16,
                      -0x1.27e4f7f191a19p-22, 0x1.1ee9dbcf4eeacp-29, -0x1.8fa684bf55ae9p-37);
}

#include "builtins/template/float_and_double.h"

/* These have no path for huge angles, but their results stay in range. */
HELPER float2 native_sin_and_cos(float x)
{
    return sin_and_cos(limit(x, -HUGE_ANGLE, HUGE_ANGLE), false);
}

BUILTIN float native_sin(float x)
{
    return native_sin_and_cos(x).x;
}

BUILTIN float native_cos(float x)
{
    return native_sin_and_cos(x).y;
}

BUILTIN float native_tan(float x)
{
    float2 both = native_sin_and_cos(x);
    return both.x / both.y;
}

#else

HELPER T flip_sign(T x, U top_bit_if_flipped)
{
    return AS(T, AS(U, x) ^ (top_bit_if_flipped & (U)1 << (BITS - 1)));
}

/* The sine and cosine of r plus some quarter turns, given their count plus ROUNDER. */
HELPER PAIR from_reduced(T r, T rounded)
{
    U turns = AS(U, rounded);
    T square = r * r, sine = multiply_add(sin_series(square), square * r, r), cosine = cos_series(square);
    return (PAIR)(flip_sign(choose(turns & 1, cosine, sine), turns << (BITS - 2)),
                  flip_sign(choose(turns & 1, sine, cosine), (turns + 1) << (BITS - 2)));
}

HELPER PAIR sin_and_cos(T x, bool may_be_huge)
{
    T angle = ABS(x), rounded = multiply_add(angle, (T)M_2_PI, ROUNDER);
    T r = subtract_quarter_turns(angle, rounded - ROUNDER);
    if (may_be_huge && __builtin_expect(angle >= HUGE_ANGLE, 0)) {
        double2 reduced = __clarion_reduce_huge_angle(angle);
        r = (T)reduced.x;
        rounded = (T)reduced.y + ROUNDER;
    }
    PAIR both = from_reduced(r, rounded);
    return (PAIR)(flip_sign(both.x, AS(U, x)), both.y);
}

/* Adding 0 makes a zero positive, as the specification has it for a positive x. */
HELPER PAIR sinpi_and_cospi(T x)
{
    T half_turns = multiply_add(TRUNC(ABS(x) / 2), (T)-2, ABS(x)), rounded = multiply_add(half_turns, (T)2, ROUNDER);
    PAIR both = from_reduced(multiply_add(rounded - ROUNDER, (T)-0.5, half_turns) * (T)M_PI, rounded);
    return (PAIR)(flip_sign(both.x + 0, AS(U, x)), both.y + 0);
}

BUILTIN T sinpi(T x)
{
    return sinpi_and_cospi(x).x;
}

BUILTIN T cospi(T x)
{
    return sinpi_and_cospi(x).y;
}

BUILTIN T tanpi(T x)
{
    PAIR both = sinpi_and_cospi(x);
    return both.x / both.y;
}

BUILTIN T sin(T x)
{
    return sin_and_cos(x, true).x;
}

BUILTIN T cos(T x)
{
    return sin_and_cos(x, true).y;
}

BUILTIN T sincos(T x, private T *cosine)
{
    PAIR both = sin_and_cos(x, true);
    *cosine = both.y;
    return both.x;
}

BUILTIN T tan(T x)
{
    PAIR both = sin_and_cos(x, true);
    return both.x / both.y;
}

#endif
