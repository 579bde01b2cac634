/* asin, acos, atan and atan2, in radians and in half turns. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/inverse_trigonometric.cl"

#include "builtins/maths/arctangent.h"

#define ROOT_NEAR_ONE SQRT

#include "builtins/template/float_and_double.h"
#else

#include "builtins/maths/arcsine.h"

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
