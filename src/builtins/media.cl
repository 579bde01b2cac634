/* cl_amd_media_ops and cl_amd_media_ops2. toolchain/media.c declares them. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/media.cl"

#define WORD VECTOR_OF(uint)
#define PAIR VECTOR_OF(ulong)
#define BYTE(word, index) (((word) >> (8 * (index))) & 0xff)

#define TERNARY(name, result)                                                                                          \
    BUILTIN T name(T x, T y, T z)                                                                                      \
    {                                                                                                                  \
        return result;                                                                                                 \
    }

/* Slides four bytes along eight, and adds the difference at each place to one quarter of the sums. */
#define DEFINE_SLIDING(name, difference)                                                                               \
    BUILTIN PAIR name(PAIR bytes, WORD reference, PAIR sums)                                                           \
    {                                                                                                                  \
        PAIR result = 0;                                                                                               \
        _Pragma("unroll") for (int place = 0; place < 4; place++)                                                      \
        {                                                                                                              \
            WORD sum = difference(CAST(WORD, bytes >> (8 * place)), reference, CAST(WORD, sums >> (16 * place)));      \
            result |= CAST(PAIR, sum & 0xffff) << (16 * place);                                                        \
        }                                                                                                              \
        return result;                                                                                                 \
    }

#define SCALAR uint
#include "builtins/template/each_width.h"
#define SCALAR int
#include "builtins/template/each_width.h"
#define SCALAR float
#include "builtins/template/each_width.h"

BUILTIN uint amd_pack(float4 values)
{
    uint4 bytes = convert_uint4_sat(values) & 0xff;
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

BUILTIN uint amd_sad4(uint4 x, uint4 y, uint sum)
{
    uint4 sums = amd_sad(x, y, (uint4)0);
    return sum + sums.x + sums.y + sums.z + sums.w;
}

#else

TERNARY(amd_min3, MIN(MIN(x, y), z))
TERNARY(amd_max3, MAX(MAX(x, y), z))
TERNARY(amd_median3, MAX(MIN(x, y), MIN(MAX(x, y), z)))

#if !IS_FLOATING
/* The field ends at the top of the word, if not before. */
BUILTIN T amd_bfe(T x, U offset, U width)
{
    U start = offset & 31, count = MIN(width & 31, 32 - start);
    T field = AS(T, AS(U, x) << (32 - start - count)) >> AS(T, 32 - count);
    return count == 0 ? (T)0 : field;
}
#endif

#if !IS_FLOATING && !IS_SIGNED_INTEGER
UNARY(VECTOR_OF(float), amd_unpack0, CAST(VECTOR_OF(float), BYTE(x, 0)))
UNARY(VECTOR_OF(float), amd_unpack1, CAST(VECTOR_OF(float), BYTE(x, 1)))
UNARY(VECTOR_OF(float), amd_unpack2, CAST(VECTOR_OF(float), BYTE(x, 2)))
UNARY(VECTOR_OF(float), amd_unpack3, CAST(VECTOR_OF(float), BYTE(x, 3)))

BINARY(T, amd_bfm, (((T)1 << x) - 1) << y)

/* Shifts count modulo 32, and LLVM knows this form as a funnel shift. */
TERNARY(amd_bitalign, (x << 1 << ~z) | (y >> z))
TERNARY(amd_bytealign, amd_bitalign(x, y, z * 8))

/* The mean of each pair of bytes, with no carry between them. The low bit of z's byte rounds it up. */
TERNARY(amd_lerp, (x & y) + (((x ^ y) >> 1) & 0x7f7f7f7f) + ((x ^ y) & z & 0x01010101))

HELPER T gap(T x, T y)
{
    return MAX(x, y) - MIN(x, y);
}

HELPER T masked_gap(T x, T y)
{
    return y == 0 ? (T)0 : gap(x, y);
}

#define OVER_BYTES(function)                                                                                           \
    (function(BYTE(x, 0), BYTE(y, 0)) + function(BYTE(x, 1), BYTE(y, 1)) + function(BYTE(x, 2), BYTE(y, 2)) +          \
     function(BYTE(x, 3), BYTE(y, 3)))

TERNARY(amd_sad, z + OVER_BYTES(gap))
TERNARY(amd_sadhi, z + (OVER_BYTES(gap) << 16))
TERNARY(amd_msad, z + OVER_BYTES(masked_gap))
TERNARY(amd_sadw, z + gap(x & 0xffff, y & 0xffff) + gap(x >> 16, y >> 16))
TERNARY(amd_sadd, z + gap(x, y))

DEFINE_SLIDING(amd_qsad, amd_sad)
DEFINE_SLIDING(amd_mqsad, amd_msad)
#endif

#endif
