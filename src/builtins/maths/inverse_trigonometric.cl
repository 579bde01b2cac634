/* asin, acos, atan and atan2, in radians and in half turns. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/inverse_trigonometric.cl"

#include "builtins/maths/arctangent.h"

/* Each is a half turn and a radian, in the result's unit. */
#define IN_RADIANS (T) M_PI, (T)1
#define IN_HALF_TURNS (T)1, (T)M_1_PI

/* (asin(x) - x) / x^3, given x^2 <= 1/4. Fit: arcsine. */
HELPER float asin_series(float square)
{
    return SERIES(square, 0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b7ep-5f, 0x1.8c409cp-6f, 0x1.595a62p-5f);
}

HELPER double asin_series(double square)
{
    return SERIES(square, 0x1.555555555539p-3, 0x1.333333336e812p-4, 0x1.6db6db427a56p-5, 0x1.f1c72c38ef179p-6,
                  0x1.6e89f441e8ceap-6, 0x1.1c6be183dab48p-6, 0x1.c6fdc4c2a5b9ep-7, 0x1.8ec2e64e222fp-7,
                  0x1.abd02b3897b37p-8, 0x1.3ff415905a79ep-6, -0x1.09d237a5ea57cp-6, 0x1.056d17c3a4493p-5);
}

#include "builtins/template/float_and_double.h"
#else

/* asin(size) up to 1/2, and beyond it acos(size) / 2. */
HELPER T small_angle(T size)
{
    T square = at_most(size * size, multiply_add(size, (T)-0.5, (T)0.5));
    T sine = choose(size > (T)0.5, SQRT(square), size);
    return multiply_add(sine * square, asin_series(square), sine);
}

HELPER T arcsine(T x, T half_turn, T radian)
{
    T angle = small_angle(ABS(x));
    return COPYSIGN(choose(ABS(x) > (T)0.5, multiply_add(angle, -2 * radian, half_turn / 2), angle * radian), x);
}

HELPER T arccosine(T x, T half_turn, T radian)
{
    bool is_far = ABS(x) > (T)0.5;
    T start = choose(is_far, choose(x < 0, half_turn, (T)0), half_turn / 2);
    return multiply_add(COPYSIGN(small_angle(ABS(x)), x), choose(is_far, 2 * radian, -radian), start);
}

/* The angle of a slope from 0 to 1, or of its reciprocal. A double's steeper slopes are measured from the diagonal. */
HELPER T angle_of_slope(T rise, T run, bool is_inverted, T half_turn, T radian)
{
    bool is_steep = BITS == 64 && rise > run * (T)(M_SQRT2 - 1);
    T slope = choose(is_steep, rise - run, rise) / choose(is_steep, rise + run, run), square = slope * slope;
    T angle = multiply_add(slope * square, atan_series(square), slope);
    angle = choose(is_steep, multiply_add(angle, radian, half_turn / 4), angle * radian);
    if (BITS == 32 && radian != 1)
        angle = choose(slope == 1, half_turn / 4, angle);
    return choose(is_inverted, half_turn / 2 - angle, angle);
}

HELPER T arctangent(T x, T half_turn, T radian)
{
    T size = ABS(x);
    return COPYSIGN(angle_of_slope(at_most(size, (T)1), at_least(size, (T)1), size > 1, half_turn, radian), x);
}

/* Two zeros, or two infinities, have no quotient. Large sides have no sum, and small ones too few bits. */
HELPER T direction(T y, T x, T half_turn, T radian)
{
    const T small = SMALLEST_NORMAL * 4;
    T up = ABS(y), across = ABS(x), rise = at_most(up, across), run = at_least(across, up);
    if (RARELY((run < small) | (run > 1 / small))) {
        T factor = choose(run < 1, (T)0x1p60, (T)0.5);
        run = choose((run == 0) | (rise == INFINITY), (T)1, run * factor);
        rise = choose(rise == INFINITY, (T)1, rise * factor);
    }
    T angle = angle_of_slope(rise, run, up > across, half_turn, radian);
    return COPYSIGN(choose(AS(S, x) < 0, half_turn - angle, angle), y);
}

UNARY(T, asin, arcsine(x, IN_RADIANS))
UNARY(T, asinpi, arcsine(x, IN_HALF_TURNS))
UNARY(T, acos, arccosine(x, IN_RADIANS))
UNARY(T, acospi, arccosine(x, IN_HALF_TURNS))
UNARY(T, atan, arctangent(x, IN_RADIANS))
UNARY(T, atanpi, arctangent(x, IN_HALF_TURNS))
BINARY(T, atan2, direction(x, y, IN_RADIANS))
BINARY(T, atan2pi, direction(x, y, IN_HALF_TURNS))

#endif
