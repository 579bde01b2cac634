/* What the float and double functions share. They choose between values that are already computed, so that they have
 * no branches, and they hold their bounds whether or not multiply_add rounds once.
 *
 * Each polynomial is a minimax fit of the relative error on its stated range, with its coefficients rounded in turn. */
#ifndef CLARION_BUILTINS_MATHS_H
#define CLARION_BUILTINS_MATHS_H

#include "builtins/template/template.h"

#pragma OPENCL FP_CONTRACT OFF

#define BY_PRECISION(for_float, for_double) (T)(BITS == 32 ? (for_float) : (for_double))

/* Adding this rounds a small value to an integer, which then lies in the low bits of the sum. */
#define ROUNDER ((T)((S)3 << (FRACTION_BITS - 1)))

/* Constants in two parts. The high part is short enough that its product with any exponent is exact. */
#define LN2_HIGH BY_PRECISION(0x1.62e4p-1, 0x1.62e42fefa4p-1)
#define LN2_LOW BY_PRECISION(0x1.7f7d1cp-20, -0x1.8432a1b0e2634p-43)
#define LOG10_2_HIGH BY_PRECISION(0x1.344p-2, 0x1.34413509f8p-2)
#define LOG10_2_LOW BY_PRECISION(0x1.3509f8p-18, -0x1.80433b83b532ap-44)

/* Coefficients start with the constant term. */
#define POLYNOMIAL(x, ...)                                                                                             \
    ({                                                                                                                 \
        const __typeof__(x) coefficients[] = {__VA_ARGS__};                                                            \
        horner(x, coefficients, sizeof coefficients / sizeof *coefficients);                                           \
    })

#define DEFINE_ARITHMETIC(type)                                                                                        \
    HELPER type multiply_add(type x, type y, type addend)                                                              \
    {                                                                                                                  \
        _Pragma("OPENCL FP_CONTRACT ON") return x * y + addend;                                                        \
    }                                                                                                                  \
    HELPER type horner(type x, private const type *coefficients, int count)                                            \
    {                                                                                                                  \
        type sum = coefficients[count - 1];                                                                            \
        for (int i = count - 2; i >= 0; i--)                                                                           \
            sum = multiply_add(sum, x, coefficients[i]);                                                               \
        return sum;                                                                                                    \
    }                                                                                                                  \
    HELPER type choose(bool condition, type if_true, type if_false)                                                    \
    {                                                                                                                  \
        return condition ? if_true : if_false;                                                                         \
    }                                                                                                                  \
    /* Keeps a NaN, and is one instruction for each end. */                                                            \
    HELPER type limit(type x, type lowest, type highest)                                                               \
    {                                                                                                                  \
        type raised = choose(x < lowest, lowest, x);                                                                   \
        return choose(raised > highest, highest, raised);                                                              \
    }
DEFINE_ARITHMETIC(float)
DEFINE_ARITHMETIC(double)

/* For a float result whose exponent needs more bits than a float has. */
double __clarion_wide_log2(float x);
float __clarion_wide_exp2(double x);

/* For x >= 2^20: the angle within pi / 4 of zero, and the quarter turns modulo 4, that add up to x. */
double2 __clarion_reduce_huge_angle(double x);

#endif
