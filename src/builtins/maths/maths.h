/* What the float and double functions share. They choose between values that are already computed, and branch only
 * for unusual arguments. They hold their bounds whether or not multiply_add rounds once. What few arguments need, and
 * is long, goes in a function named __rare_*, which a CPU calls for one work-item at a time.
 *
 * Each polynomial is a minimax fit of the relative error on its stated range, with its coefficients rounded in turn.
 * "Fit: NAME" names its problem in tools/fit_maths.py. */
#ifndef TEMPLATE_OF_MATHS
#ifndef CLARION_BUILTINS_MATHS_H
#define CLARION_BUILTINS_MATHS_H

#include "abi/primitives.h"
#include "builtins/template/template.h"

#pragma OPENCL FP_CONTRACT OFF

#define BY_PRECISION(for_float, for_double) (T)(BITS == 32 ? (for_float) : (for_double))
#define RARELY(condition) __builtin_expect(condition, 0)
#define PRIMITIVE(name) JOIN(__clarion_##name##_, BITS)
#define RINT __builtin_elementwise_rint
#define PAIR JOIN(SCALAR, 2)

/* Adding this rounds a small value to an integer, which then lies in the low bits of the sum. */
#define ROUNDER ((T)((S)3 << (FRACTION_BITS - 1)))

/* Constants in two positive parts. The high part is short enough that its product with any exponent is exact. */
#define LN2_HIGH BY_PRECISION(0x1.62e4p-1, 0x1.62e42fefa3p-1)
#define LN2_LOW BY_PRECISION(0x1.7f7d1cp-20, 0x1.3de6af278ece6p-42)
#define LOG10_2_HIGH BY_PRECISION(0x1.344p-2, 0x1.34413509f7p-2)
#define LOG10_2_LOW BY_PRECISION(0x1.3509f8p-18, 0x1.3fde623e2566bp-43)

/* Coefficients start with the constant term. SERIES has the shorter chain of operations, and POLYNOMIAL the smaller
 * rounding error. */
#define POLYNOMIAL(x, ...) EVALUATE(in_one_chain, x, __VA_ARGS__)
#define SERIES(x, ...) EVALUATE(in_two_chains, x, __VA_ARGS__)
#define EVALUATE(scheme, x, ...)                                                                                       \
    ({                                                                                                                 \
        const __typeof__(x) coefficients[] = {__VA_ARGS__};                                                            \
        scheme(x, coefficients, sizeof coefficients / sizeof *coefficients);                                           \
    })

#define TEMPLATE_OF_MATHS
#define SCALAR float
#include "builtins/maths/maths.h"
#undef SCALAR
#define SCALAR double
#include "builtins/maths/maths.h"
#undef SCALAR
#undef TEMPLATE_OF_MATHS

#endif
#else

HELPER T multiply_add(T x, T y, T addend)
{
#pragma OPENCL FP_CONTRACT ON
    return x * y + addend;
}

/* For a sum that cancels: the product is not rounded, unless it is near an end of the range. Without fma, the factors
 * are cut into halves, as Dekker did. */
HELPER T exact_multiply_add(T x, T y, T addend)
{
    if (__clarion_has_fma())
        return __builtin_elementwise_fma(x, y, addend);
#if BITS == 32
    return (float)((double)x * y + addend);
#else
    const U unit = 1 << 27;
    T x_high = AS(T, AS(U, x) & -unit), y_high = AS(T, (AS(U, y) + unit / 2) & -unit);
    T x_low = x - x_high, y_low = y - y_high, product = x * y;
    return product + addend + (x_high * y_high - product + x_low * y_high + x_high * y_low + x_low * y_low);
#endif
}

HELPER T every_nth_term(T x, private const T *coefficients, int count, int step)
{
    int last = (count - 1) / step * step;
    T sum = coefficients[last];
    for (int i = last - step; i >= 0; i -= step)
        sum = multiply_add(sum, x, coefficients[i]);
    return sum;
}

HELPER T in_one_chain(T x, private const T *coefficients, int count)
{
    return every_nth_term(x, coefficients, count, 1);
}

/* More chains would need more registers than a packet can spare. */
HELPER T in_two_chains(T x, private const T *coefficients, int count)
{
    T odd = every_nth_term(x * x, coefficients + 1, count - 1, 2);
    return multiply_add(odd, x, every_nth_term(x * x, coefficients, count, 2));
}

HELPER T choose(bool condition, T if_true, T if_false)
{
    return condition ? if_true : if_false;
}

/* These keep an x that is a NaN, and are one instruction for each end. */
HELPER T at_least(T x, T lowest)
{
    return choose(x < lowest, lowest, x);
}

HELPER T at_most(T x, T highest)
{
    return choose(x > highest, highest, x);
}

HELPER T limit(T x, T lowest, T highest)
{
    return at_most(at_least(x, lowest), highest);
}

/* False for a negative x. LLVM would make two comparisons of reals into a test of class, which is long without AVX-512.
 */
HELPER bool is_normal(T x)
{
    return AS(U, x) - AS(U, SMALLEST_NORMAL) < AS(U, (T)INFINITY) - AS(U, SMALLEST_NORMAL);
}

HELPER T flip_sign(T x, U top_bit_if_flipped)
{
    return AS(T, AS(U, x) ^ (top_bit_if_flipped & (U)1 << (BITS - 1)));
}

/* The sign and exponent fields as a number. Only AVX-512 converts 64-bit integers in vectors. */
HELPER T top_fields(U bits, int bias)
{
#if BITS == 32
    return (float)((int)(bits >> FRACTION_BITS) - bias);
#else
    return AS(T, bits >> FRACTION_BITS | AS(U, ROUNDER)) - (ROUNDER + bias);
#endif
}

#endif
