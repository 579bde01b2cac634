/* Floats and doubles as integers. A template's part.
 *
 * A number is taken apart into a significand and an exponent, and is worth significand * 2^(exponent - 63). Whatever
 * is shifted out of a significand leaves a trace in its lowest bit, which is all that rounding needs of it. */
#ifndef ROUTINE
#define ROUTINE(name) JOIN(__vulkan_##name##_, BITS)
#define SIGN_BIT ((U)1 << (BITS - 1))
#define INFINITE_BITS ((U)(2 * EXPONENT_BIAS + 1) << FRACTION_BITS)
#define NAN_BITS (INFINITE_BITS | (U)1 << (FRACTION_BITS - 1))
#define SIZE(bits) ((U)((bits) & ~SIGN_BIT))
#define ZERO_EXPONENT (-10000)
#define FMA __builtin_elementwise_fma

typedef unsigned _BitInt(128) twice_long;

#define DEFINE_SHIFT(type)                                                                                             \
    HELPER type shift_with_trace(type x, int distance)                                                                 \
    {                                                                                                                  \
        distance = MIN(distance, BITS_OF(type) - 1);                                                                   \
        return x >> distance | (x >> distance << distance != x);                                                       \
    }
DEFINE_SHIFT(ulong)
DEFINE_SHIFT(twice_long)
#endif

/* The device's own, as loose as Vulkan lets them be. */
#define HARDWARE(name, operation, ...) __attribute__((const, overloadable)) T name(__VA_ARGS__) __asm__(operation)
#if BITS == 32
HARDWARE(rough_divide, "vulkan.divide.32", T x, T y);
HARDWARE(rough_inverse_root, "vulkan.inverse_root.32", T x);
#else
HARDWARE(rough_divide, "vulkan.divide.64", T x, T y);
HARDWARE(rough_inverse_root, "vulkan.inverse_root.64", T x);
#endif

/* The top bit of the result is set, unless the number is zero. */
HELPER ulong significand_of(U x, private int *exponent)
{
    int field = SIZE(x) >> FRACTION_BITS;
    ulong digits = x % ((U)1 << FRACTION_BITS) | (ulong)(field != 0) << FRACTION_BITS;
    int zeros = __builtin_clzg(digits | 1);
    *exponent = digits ? MAX(field, 1) - EXPONENT_BIAS + 63 - FRACTION_BITS - zeros : ZERO_EXPONENT;
    return digits << zeros;
}

HELPER U rounded(U sign, int exponent, ulong significand)
{
    int zeros = __builtin_clzg(significand | 1), field = exponent - zeros + EXPONENT_BIAS;
    ulong digits = shift_with_trace(significand << zeros, MAX(1 - field, 0));
    U kept = digits >> (63 - FRACTION_BITS);
    bool goes_up = (digits << (FRACTION_BITS + 1) | (kept & 1)) > 1ul << 63;
    U size = field > 2 * EXPONENT_BIAS ? INFINITE_BITS : ((U)(MAX(field, 1) - 1) << FRACTION_BITS) + kept + goes_up;
    return sign | (significand ? size : 0);
}
