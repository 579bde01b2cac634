/* Payne and Hanek's reduction: x * 2 / pi in fixed point, from only those bits of 2 / pi that are worth less than a
 * whole turn and more than the result's precision. */
#include "builtins/maths/maths.h"

#define SCALAR float
#include "builtins/maths/trigonometric.h"
#undef SCALAR
#define SCALAR double
#include "builtins/maths/trigonometric.h"

/* The first word is the integer part. */
static constant ulong two_over_pi[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

HELPER ulong bits_from(uint word, uint shift)
{
    return two_over_pi[word] << shift | two_over_pi[word + 1] >> 1 >> (63 - shift);
}

/* sin(x + quarter_turns * pi / 2), for |x| >= 2^20. */
double __rare_sine(double x, uint quarter_turns)
{
    /* |x| = significand * 2^exponent */
    ulong significand = as_ulong(x) % (1ul << 52) + (1ul << 52);
    int exponent = (int)(as_ulong(ABS(x)) >> 52) - 1075;
    uint first_bit = MAX(exponent + 62, 0), word = first_bit / 64, shift = first_bit % 64;
    ulong upper = bits_from(word, shift), middle = bits_from(word + 1, shift), lower = bits_from(word + 2, shift);

    /* 128 bits, of which the top two count quarter turns. */
    ulong low = significand * middle + mul_hi(significand, lower);
    ulong high = significand * upper + mul_hi(significand, middle) + (low < significand * middle);
    uint turns = (high + (1ul << 61)) >> 62;
    double rest = (double)(as_long(high << 2) >> 2) + (double)low * 0x1p-64;
    double r = flip_sign(rest * (M_PI_2 * 0x1p-62), as_ulong(x));
    return choose(ABS(x) == INFINITY, (double)NAN,
                  sine_after_turns(r, (ulong)((x < 0 ? -turns : turns) + quarter_turns)));
}

/* The same for a float's bits, without doubles. No float comes nearer than 2^-30 to a quarter turn, so 64 bits do. */
uint __vulkan_huge_sine_32(uint x, uint quarter_turns)
{
    ulong significand = x % (1 << 23) + (1 << 23);
    uint first_bit = (x >> 23 & 0xff) - 150 + 62, word = first_bit / 64, shift = first_bit % 64;
    ulong fixed = significand * bits_from(word, shift) + (significand * (bits_from(word + 1, shift) >> 32) >> 32);
    uint turns = (fixed + (1ul << 61)) >> 62;
    long rest = as_long(fixed << 2);
    ulong size = rest < 0 ? -(ulong)rest : (ulong)rest;
    uint zeros = __builtin_clzg(size | 1), quarter_of_pi = 0xc90fdaa2;
    float r = (float)(uint)((size << zeros >> 32) * quarter_of_pi >> 32) * as_float((127 - 31 - zeros) << 23);
    r = flip_sign(r, x ^ (uint)(rest >> 32));
    float result = sine_after_turns(r, (as_int(x) < 0 ? -turns : turns) + quarter_turns);
    return as_uint(choose(ABS(as_float(x)) == INFINITY, NAN, result));
}
