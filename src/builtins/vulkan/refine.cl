/* Division and square roots from Vulkan's loose ones. See arithmetic.cl for the routines' form. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/vulkan/refine.cl"
#include "builtins/template/float_and_double.h"
#else
#include "builtins/vulkan/bits.h"

U ROUTINE(divide)(U x, U y);
U ROUTINE(sqrt)(U x);

/* So far from the ends of the range that no remainder is a denormal. */
HELPER bool is_moderate(U size)
{
    const U span = (U)(EXPONENT_BIAS * 2 / 5) << FRACTION_BITS;
    return size - (AS(U, (T)1) - span) < 2 * span;
}

/* Correctly rounded. Of the two numbers around the quotient, the nearer leaves the smaller remainder. */
U ROUTINE(fused_divide)(U x_bits, U y_bits)
{
    T x = AS(T, x_bits), y = AS(T, y_bits), inverse = rough_divide((T)1, y);
    if (BITS == 64)
        inverse = FMA(FMA(-y, inverse, (T)1), inverse, inverse);
    T rough = x * inverse, near = FMA(FMA(-y, rough, x), inverse, rough), rest = FMA(-y, near, x);
    T other = AS(T, AS(U, near) + ((AS(U, rest) ^ x_bits) & SIGN_BIT ? -1 : 1));
    U result = AS(U, ABS(FMA(-y, other, x)) < ABS(rest) ? other : near);
    result = SIZE(x_bits) ? result : AS(U, rough);
    bool is_usual = is_moderate(SIZE(y_bits)) && (is_moderate(SIZE(x_bits)) || !SIZE(x_bits));
    if (__builtin_expect(!is_usual, 0))
        result = ROUTINE(divide)(x_bits, y_bits);
    return result;
}

/* Correctly rounded, by Tuckerman's test: x lies between the products of its root with that one's neighbours. */
U ROUTINE(fused_sqrt)(U x_bits)
{
    T x = AS(T, x_bits), inverse = rough_inverse_root(x), root = x * inverse, slope = inverse / 2;
    if (BITS == 64) {
        T error = FMA(-slope, root, (T)0.5);
        root = FMA(root, error, root);
        slope = FMA(slope, error, slope);
    }
    root = FMA(FMA(-root, root, x), slope, root);
    U result = AS(U, root), below = result - 1, above = result + 1;
    result = FMA(-AS(T, below), root, x) <= 0 ? below : result;
    result = FMA(-AS(T, above), root, x) > 0 ? above : result;
    result = x_bits ? result : 0;
    if (__builtin_expect(!is_moderate(x_bits) && x_bits, 0))
        result = ROUTINE(sqrt)(x_bits);
    return result;
}

#if BITS == 32
/* Vulkan's division has OpenCL's 2.5 ulp, but only for a divisor whose inverse is normal. */
uint __vulkan_close_divide_32(uint x, uint y)
{
    float size = ABS(as_float(y)), scale = size < 0x1p-126f ? 0x1p24f : 1;
    scale = size > 0x1p126f ? 0.25f : scale;
    return as_uint(rough_divide(as_float(x) * scale, as_float(y) * scale));
}

/* Vulkan's root may be 4.5 ulp off, where OpenCL allows 3. */
uint __vulkan_close_sqrt_32(uint bits)
{
    float x = as_float(bits), inverse = rough_inverse_root(x), root = x * inverse;
    root = (0.5f - root * (inverse / 2)) * root + root;
    root = inverse == 0 ? x : root;
    return as_uint(ABS(inverse) == INFINITY ? x * 0 : root); /* as for a denormal that is flushed */
}
#endif

#endif
