/* Powers. Each is the exponential of a product with a logarithm that has more bits than the type. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/power.cl"

#include "builtins/maths/maths.h"

#include "builtins/template/float_and_double.h"
#else

#include "builtins/maths/exponential.h"
#include "builtins/maths/logarithm.h"

/* ln(1 + f) as the sum of two parts, good to some bits more than the type has. It is 2 atanh(t / 2), or t + t^3 / 12
 * and so on. The series is (2 atanh(t / 2) - t) / t^3, given t^2. Fit: power_log. */
HELPER T precise_log(T f, private T *low)
{
    T inverse = 1 / multiply_add(f, (T)0.5, (T)1), t = f * inverse, square = t * t, cube = square * t;
    T t_low = exact_multiply_add(t, f * (T)-0.5, f - t) * inverse;
#if BITS == 32
    *low = multiply_add(cube, POLYNOMIAL(square, 0x1.55557ap-4f, 0x1.995ed8p-7f, 0x1.31e038p-9f), t_low);
    return t;
#else
    const T first = 0x1.5555555555555p-4;
    T high = multiply_add(cube, first, t), lost = exact_multiply_add(cube, first, t - high);
    T cube_low = multiply_add(exact_multiply_add(t, t, -square), t, exact_multiply_add(square, t, -cube));
    lost = multiply_add(t_low, multiply_add(square, 0.25, 1.0), multiply_add(cube_low, first, lost));
    T series = SERIES(square, 0x1.9999999999d0ap-7, 0x1.249249243a331p-9, 0x1.c71c724a8a1f9p-12, 0x1.745ce20c9bbbp-14,
                      0x1.3b20196261414p-16, 0x1.0f6832639cc4ep-18, 0x1.0f05d1b3c294fp-20);
    *low = multiply_add(cube * square, series, lost);
    return high;
#endif
}

/* x^(y + y_low), where y_low is below y's last bit. It holds unless the logarithm of the result is extreme. */
HELPER T moderate_power(T x, T y, bool has_low, T y_low, private bool *is_extreme)
{
    T exponent, f = split(x, &exponent), low, high = precise_log(f, &low);
    T sum = multiply_add(exponent, LN2_HIGH, high);
    low += multiply_add(exponent, LN2_LOW, multiply_add(exponent, LN2_HIGH, -sum) + high);

    T logarithm = y * (sum + low), rounded = count_doublings(logarithm), n = rounded - BIASED_ROUNDER;
    T small_terms = has_low ? multiply_add(y, low, y_low * sum) : y * low;
    T r = exact_multiply_add(y, sum, n * -LN2_HIGH) + multiply_add(n, -LN2_LOW, small_terms);
    *is_extreme = !(ABS(logarithm) < LARGEST_LOGARITHM);
    return scale(exp_near_zero(r), rounded);
}

/* Zero, infinity or a NaN. */
HELPER T extreme_power(T x, T y)
{
    return choose(x < 0, (T)NAN, at_least(y * (x - 1) * INFINITY, (T)0));
}

HELPER T raise(T x, T y, bool has_low, T y_low)
{
    bool is_extreme;
    T power = moderate_power(x, y, has_low, y_low, &is_extreme);
    if (RARELY(is_extreme))
        power = extreme_power(x, y);
    return power;
}

BUILTIN T powr(T x, T y)
{
    return raise(x, y, false, (T)0);
}

/* The cases in which pow differs from powr of the size of x. */
HELPER T mend_power(T power, T x, T y)
{
    T from_even = ABS(multiply_add(RINT(y / 2), (T)-2, y));
    power = flip_sign(power, from_even == 1 ? AS(U, x) : 0);
    power = choose((x < 0) & (x > -INFINITY) & (from_even > 0) & (from_even < 1), (T)NAN, power);
    return choose((y == 0) | (x == 1) | ((x == -1) & (ABS(y) == INFINITY)), (T)1, power);
}

/* Where y is the constant 2, only the square remains. */
BUILTIN T pow(T x, T y)
{
    bool is_extreme;
    T power = moderate_power(ABS(x), y, false, (T)0, &is_extreme);
    if (RARELY(is_extreme | (x < 0)))
        power = mend_power(choose(is_extreme, extreme_power(ABS(x), y), power), x, y);
    return choose(y == 2, x * x, power);
}

BUILTIN T pown(T x, int n)
{
    T lost_in_conversion = (T)(n & ~0xff) - (T)n + (T)(n & 0xff);
    T power = flip_sign(raise(ABS(x), (T)n, BITS == 32, lost_in_conversion), AS(U, x) & (U)n << (BITS - 1));
    return choose(n == 2, x * x, choose(n == 0, (T)1, power));
}

BUILTIN T rootn(T x, int n)
{
    T y = 1 / (T)n, y_low = exact_multiply_add(y, -(T)n, (T)1) * y;
    T root = flip_sign(raise(ABS(x), y, true, y_low), AS(U, x) & (U)n << (BITS - 1));
    return choose((n == 0) | ((x < 0) & !(n & 1)), (T)NAN, root);
}

#endif
