/* Conversions and comparisons for a Vulkan device without doubles or halves. See arithmetic.cl for their form. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/vulkan/conversions.cl"
#include "builtins/template/float_and_double.h"

uint __vulkan_widen_16(ushort x)
{
    uint size = x & 0x7fff, bits = (size << 13) + (size >= 0x7c00 ? 224 << 23 : 112 << 23);
    return (uint)(x & 0x8000) << 16 | (size < 0x400 ? as_uint((float)size * 0x1p-24f) : bits);
}

/* A half's denormals have the spacing of the floats above 0.5. */
ushort __vulkan_narrow_32(uint x)
{
    uint size = x & 0x7fffffff, bits = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    bits = size < 113 << 23 ? as_uint(as_float(size) + 0.5f) - as_uint(0.5f) : MIN(bits, 0x7c00u);
    return (x >> 16 & 0x8000) | (size > 0x7f800000 ? 0x7e00 | (size >> 13 & 0x3ff) : bits);
}

#else
#include "builtins/vulkan/bits.h"

#if BITS == 64
ulong __vulkan_widen_32(uint x)
{
    int exponent;
    ulong significand = significand_of(x, &exponent), sign = (ulong)(x >> 31) << 63;
    ulong special = sign | INFINITE_BITS | (ulong)(x & 0x7fffff) << 29;
    return (x & 0x7fffffff) >= 0x7f800000 ? special : rounded(sign, exponent, significand);
}

uint __vulkan_narrow_64(ulong x)
{
    int exponent;
    ulong significand = significand_of(x, &exponent);
    uint sign = x >> 63 << 31;
    return SIZE(x) > INFINITE_BITS ? sign | 0x7fc00000 | (x >> 29 & 0x3fffff) : rounded(sign, exponent, significand);
}

/* An inexact result is odd, so that it can be rounded again, to a half. */
uint __vulkan_narrow_to_odd_64(ulong x)
{
    const ulong dropped = (1 << 29) - 1;
    return as_uint((float)as_double((x & ~dropped) | (ulong)((x & dropped) != 0) << 29));
}

ulong __vulkan_from_unsigned_64(ulong x)
{
    return rounded(0ul, 63, x);
}

ulong __vulkan_from_signed_64(long x)
{
    return rounded(x & SIGN_BIT, 63, x < 0 ? -(ulong)x : (ulong)x);
}

ulong __vulkan_to_integer_64(ulong x)
{
    int exponent;
    ulong significand = significand_of(x, &exponent), size = exponent < 0 ? 0 : significand >> (63 - exponent);
    return x & SIGN_BIT ? -size : size;
}

/* 1 if they are equal, 2 if x is greater, 4 if it is less, and 8 if they are unordered. */
uint __vulkan_compare_64(ulong x, ulong y)
{
    long a = x & SIGN_BIT ? -SIZE(x) : x, b = y & SIGN_BIT ? -SIZE(y) : y;
    uint order = a > b ? 2 : 4;
    order = a == b ? 1 : order;
    return MAX(SIZE(x), SIZE(y)) > INFINITE_BITS ? 8 : order;
}

ulong __vulkan_minnum_64(ulong x, ulong y)
{
    return SIZE(y) > INFINITE_BITS || __vulkan_compare_64(x, y) == 4 ? x : y;
}

ulong __vulkan_maxnum_64(ulong x, ulong y)
{
    return SIZE(y) > INFINITE_BITS || __vulkan_compare_64(x, y) == 2 ? x : y;
}

/* The bits below the point, for a number of at least 1. */
HELPER ulong fraction_mask(ulong x)
{
    return ((1ul << FRACTION_BITS) - 1) >> MIN((int)(SIZE(x) >> FRACTION_BITS) - EXPONENT_BIAS, FRACTION_BITS);
}

HELPER ulong to_whole(ulong x, bool goes_outward)
{
    const ulong one = as_ulong(1.0);
    ulong small = (x & SIGN_BIT) | (goes_outward && SIZE(x) ? one : 0);
    return SIZE(x) < one ? small : (x + (goes_outward ? fraction_mask(x) : 0)) & ~fraction_mask(x);
}

ulong __vulkan_trunc_64(ulong x)
{
    return to_whole(x, false);
}

ulong __vulkan_floor_64(ulong x)
{
    return to_whole(x, x >= SIGN_BIT);
}

ulong __vulkan_ceil_64(ulong x)
{
    return to_whole(x, x < SIGN_BIT);
}

ulong __vulkan_roundeven_64(ulong x)
{
    ulong mask = fraction_mask(x), is_odd = (x & (mask + 1)) != 0;
    return to_whole(x, SIZE(x) < as_ulong(1.0) ? SIZE(x) > as_ulong(0.5) : 2 * (x & mask) + is_odd > mask + 1);
}
#endif

#endif
