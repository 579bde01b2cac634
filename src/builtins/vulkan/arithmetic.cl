/* Correctly rounded operations for a Vulkan device that lacks them, in integers. Each routine takes and gives bits, so
 * that no optimiser can turn it back into what it stands for. compiler/gpu/vulkan/routines.c calls them. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/vulkan/arithmetic.cl"

/* Both significands have their top bits set, and their lowest clear. */
#define DEFINE_SUM(wide)                                                                                               \
    HELPER U sum(U x_sign, int x_exponent, wide x, U y_sign, int y_exponent, wide y)                                   \
    {                                                                                                                  \
        bool is_x_larger = x_exponent == y_exponent ? x >= y : x_exponent > y_exponent;                                \
        wide larger = (is_x_larger ? x : y) >> 1;                                                                      \
        wide smaller = shift_with_trace(is_x_larger ? y : x, 1 + __builtin_abs(x_exponent - y_exponent));              \
        wide total = x_sign == y_sign ? larger + smaller : larger - smaller;                                           \
        int zeros = __builtin_clzg(total | 1);                                                                         \
        U sign = is_x_larger ? x_sign : y_sign;                                                                        \
        return rounded(total ? sign : x_sign & y_sign, MAX(x_exponent, y_exponent) + 1 - zeros,                        \
                       (ulong)shift_with_trace(total << zeros, BITS_OF(wide) - 64));                                   \
    }

#include "builtins/template/float_and_double.h"
#else
#include "builtins/vulkan/bits.h"

DEFINE_SUM(ulong)
#if BITS == 64
DEFINE_SUM(twice_long)
#endif

HELPER bool is_special(U x)
{
    return SIZE(x) >= INFINITE_BITS;
}

/* For operands of which one is special. */
HELPER U special_product(U x, U y)
{
    bool is_invalid = MAX(SIZE(x), SIZE(y)) > INFINITE_BITS || !SIZE(x) || !SIZE(y);
    return is_invalid ? NAN_BITS : ((x ^ y) & SIGN_BIT) | INFINITE_BITS;
}

HELPER U special_sum(U x, U y)
{
    U larger = SIZE(x) > SIZE(y) ? x : y;
    return SIZE(larger) > INFINITE_BITS || (x ^ y) == SIGN_BIT ? NAN_BITS : larger;
}

U ROUTINE(fma)(U x, U y, U z)
{
    int x_exponent, y_exponent, z_exponent;
    ulong a = significand_of(x, &x_exponent), b = significand_of(y, &y_exponent), c = significand_of(z, &z_exponent);
#if BITS == 32
    ulong product = (a >> 32) * (b >> 32), addend = c;
#else
    twice_long product = (twice_long)a * b, addend = (twice_long)c << 64;
#endif
    bool carries = product >> (2 * BITS - 1);
    U result = sum((U)((x ^ y) & SIGN_BIT), x_exponent + y_exponent + carries, carries ? product : product << 1,
                   (U)(z & SIGN_BIT), z_exponent, addend);
    bool has_special_factor = is_special(x) || is_special(y);
    U special = special_sum(has_special_factor ? special_product(x, y) : (U)0, z);
    return has_special_factor || is_special(z) ? special : result;
}

/* The quotient of two significands, times 2^62. */
HELPER ulong JOIN(quotient_, BITS)(ulong x, ulong y)
{
#if BITS == 32
    uint a = x >> 40, b = y >> 40 | 1 << 23;
    uint quotient = rough_divide((float)a, (float)b) * 0x1p26f;
    quotient += (int)(rough_divide((float)(int)((a << 26) - quotient * b), (float)b) + 256.5f) - 256;
    int rest = (a << 26) - quotient * b;
    return (ulong)(quotient - (rest < 0)) << 36 | (rest != 0);
#else
    ulong rest = x >> 2, divisor = y >> 2, quotient = 0;
#pragma nounroll
    for (int bit = 0; bit < 56; bit++) {
        bool fits = rest >= divisor;
        quotient = quotient << 1 | fits;
        rest = (rest - (fits ? divisor : 0)) << 1;
    }
    return quotient << 7 | (rest != 0);
#endif
}

U ROUTINE(divide)(U x, U y)
{
    int x_exponent, y_exponent;
    ulong a = significand_of(x, &x_exponent), b = significand_of(y, &y_exponent);
    U sign = (x ^ y) & SIGN_BIT, result = rounded(sign, x_exponent - y_exponent + 1, JOIN(quotient_, BITS)(a, b));
    result = is_special(y) || !SIZE(x) ? sign : result;
    result = is_special(x) || !SIZE(y) ? sign | INFINITE_BITS : result;
    bool is_invalid = MAX(SIZE(x), SIZE(y)) > INFINITE_BITS || (SIZE(x) == SIZE(y) && (is_special(x) || !SIZE(x)));
    return is_invalid ? NAN_BITS : result;
}

/* The root of x / 2^62, times 2^63. */
HELPER ulong JOIN(root_, BITS)(ulong x)
{
#if BITS == 32
    float square = (float)(uint)(x >> 32) * 0x1p20f, inverse = rough_inverse_root(square);
    long whole = x >> 12;
    uint root = square * inverse;
    root += (int)((float)(int)((whole - (long)root * root) >> 4) * (8 * inverse) + 256.5f) - 256;
    long rest = whole - (long)root * root;
    return (ulong)(root - (rest < 0)) << 38 | (rest != 0);
#else
    ulong rest = 0, root = 0;
#pragma nounroll
    for (int bit = 0; bit < 56; bit++, x <<= 2) {
        rest = rest << 2 | x >> 62;
        bool fits = rest > root << 2;
        rest -= fits ? (root << 2) + 1 : 0;
        root = root << 1 | fits;
    }
    return root << 8 | (rest != 0);
#endif
}

U ROUTINE(sqrt)(U x)
{
    int exponent;
    ulong significand = significand_of(x, &exponent) | 1ul << 63;
    U result = rounded((U)0, exponent >> 1, JOIN(root_, BITS)(exponent & 1 ? significand : significand >> 1));
    result = x > INFINITE_BITS ? NAN_BITS : result;
    return !SIZE(x) || x == INFINITE_BITS ? x : result;
}

#if BITS == 64
ulong __vulkan_add_64(ulong x, ulong y)
{
    int x_exponent, y_exponent;
    ulong a = significand_of(x, &x_exponent), b = significand_of(y, &y_exponent);
    ulong result = sum(x & SIGN_BIT, x_exponent, a, y & SIGN_BIT, y_exponent, b);
    return is_special(x) || is_special(y) ? special_sum(x, y) : result;
}

ulong __vulkan_multiply_64(ulong x, ulong y)
{
    int x_exponent, y_exponent;
    twice_long product = (twice_long)significand_of(x, &x_exponent) * significand_of(y, &y_exponent);
    ulong result = rounded((x ^ y) & SIGN_BIT, x_exponent + y_exponent + 1, (ulong)shift_with_trace(product, 64));
    return is_special(x) || is_special(y) ? special_product(x, y) : result;
}
#endif

#endif
