/* Remainders, which are exact. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/remainder.cl"

#include "builtins/maths/maths.h"

/* remquo gives this many bits of the quotient. */
#define QUOTIENT_MASK 0x7f

/* x = significand * 2^(exponent - 1075) */
HELPER ulong significand_of(double x, private int *exponent)
{
    *exponent = MAX((int)(as_ulong(x) >> 52), 1);
    return as_ulong(x) - ((ulong)(*exponent - 1) << 52);
}

/* Long division of two sizes. Gives the remainder, and the low bits of the quotient. */
double2 __rare_divide(double x, double y)
{
    if (!((x < INFINITY) & (y > 0)))
        return (double2)(NAN, 0);
    if (x < y)
        return (double2)(x, 0);
    int x_exponent, y_exponent;
    ulong rest = significand_of(x, &x_exponent), divisor = significand_of(y, &y_exponent), quotient = 0;
    int places = x_exponent - y_exponent;
    do {
        int step = MIN(places, 11);
        ulong digit = (rest << step) / divisor;
        rest = (rest << step) - digit * divisor;
        quotient = (quotient << step) + digit;
        places -= step;
    } while (places);
    return (double2)((double)(long)rest * 0x1p-52 * as_double((ulong)y_exponent << 52), (int)quotient & QUOTIENT_MASK);
}

#include "builtins/template/float_and_double.h"
#else

/* Takes from x the multiple of y that is nearest, or nearly so, and stores their ratio plus ROUNDER. Both are sizes. */
HELPER T subtract_multiple(T x, T y, private T *rounded)
{
    *rounded = x / y + ROUNDER;
    return exact_multiply_add(ROUNDER - *rounded, y, x);
}

/* Below this a rest may be a denormal, which some devices flush. */
#define TINY_DIVISOR BY_PRECISION(0x1p-100, 0x1p-900)

HELPER bool is_beyond_reach(T y, T rounded)
{
    bool is_in_range = (y > TINY_DIVISOR) & (y < (BITS == 32 || __clarion_has_fma() ? INFINITY : (T)0x1p900));
    return !(rounded < ROUNDER + ROUNDER / 4) | !is_in_range;
}

BUILTIN T fmod(T x, T y)
{
    T rounded, rest = subtract_multiple(ABS(x), ABS(y), &rounded);
    rest = choose(rest < 0, rest + ABS(y), rest);
    if (RARELY(is_beyond_reach(ABS(y), rounded)))
        rest = (T)__rare_divide(ABS(x), ABS(y)).x;
    return COPYSIGN(rest, x);
}

/* Only near a tie can the rounded quotient be the wrong one. */
BUILTIN T remquo(T x, T y, private int *quotient)
{
    T size = ABS(y), rounded, rest = subtract_multiple(ABS(x), size, &rounded);
    if (RARELY(is_beyond_reach(size, rounded) | (2 * ABS(rest) >= size))) {
        bool is_tiny = size <= TINY_DIVISOR;
        if (RARELY(is_beyond_reach(size, rounded))) {
            T scaled = choose(is_tiny, size * (T)0x1p64, size);
            double2 both = __rare_divide(ABS(x), choose(scaled == 0, (T)0, size));
            rest = (T)(is_tiny ? both.x * 0x1p64 : both.x);
            size = scaled;
            rounded = (T)both.y + ROUNDER;
        }
        T lack = size - ABS(rest), step = COPYSIGN((T)1, rest);
        bool moves = (lack < ABS(rest)) | ((lack == ABS(rest)) & (AS(U, rounded) & 1));
        rounded = choose(moves, rounded + step, rounded);
        rest = choose(moves, -step * lack, rest) * choose(is_tiny, (T)0x1p-64, (T)1);
    }
    int low_bits = (int)AS(U, rounded) & QUOTIENT_MASK;
    *quotient = (AS(S, x) ^ AS(S, y)) < 0 ? -low_bits : low_bits;
    return flip_sign(rest, AS(U, x));
}

BUILTIN T remainder(T x, T y)
{
    int quotient;
    return remquo(x, y, &quotient);
}

#endif
