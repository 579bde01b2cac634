/* cl_amd_media_ops and cl_amd_media_ops2, at every vector width. */
#include "builtins/arithmetic.h"

enum { SAMPLES = 48 * 16 };

/* The functions that work on each component. Those of 32 bits see the low half of each operand. */
static const char *const source =
    "#pragma OPENCL EXTENSION cl_amd_media_ops : enable\n"
    "#pragma OPENCL EXTENSION cl_amd_media_ops2 : enable\n"
    "#define vload(i, p) (p)[i]\n"
    "#define vstore(value, i, p) (p)[i] = (value)\n"
    "#define JOIN(name, width) name##width\n"
    "#define WIDE(name, width) JOIN(name, width)\n"
    "#define N(name) WIDE(name, WIDTH)\n"
    "#define PUT(value) N(vstore)(N(convert_ulong)(value), get_global_id(0), out + SAMPLES * row++);\n"
    "#define PUT_BITS(value) PUT(N(as_uint)(value))\n"
    "#define ORDER(x, y, z) PUT_BITS(amd_min3(x, y, z)) PUT_BITS(amd_median3(x, y, z)) PUT_BITS(amd_max3(x, y, z))\n"
    "kernel void k(global const ulong *in, global ulong *out) {"
    "    int row = 0, i = get_global_id(0);"
    "    N(ulong) a = N(vload)(i, in), b = N(vload)(i, in + SAMPLES), c = N(vload)(i, in + 2 * SAMPLES);"
    "    N(uint) x = N(convert_uint)(a), y = N(convert_uint)(b), z = N(convert_uint)(c);"
    "    N(int) p = N(as_int)(x), q = N(as_int)(y), r = N(as_int)(z);"
    "    PUT(amd_unpack0(x)) PUT(amd_unpack1(x)) PUT(amd_unpack2(x)) PUT(amd_unpack3(x))"
    "    PUT(amd_bitalign(x, y, z)) PUT(amd_bytealign(x, y, z)) PUT(amd_lerp(x, y, z))"
    "    PUT(amd_sad(x, y, z)) PUT(amd_sadhi(x, y, z)) PUT(amd_msad(x, y, z))"
    "    PUT(amd_sadw(x, y, z)) PUT(amd_sadd(x, y, z)) PUT(amd_qsad(a, y, c)) PUT(amd_mqsad(a, y, c))"
    "    PUT(amd_bfm(x, y)) PUT(amd_bfe(x, y, z)) PUT_BITS(amd_bfe(p, y, z))"
    "    ORDER(x, y, z) ORDER(p, q, r) ORDER(N(convert_float)(p), N(convert_float)(q), N(convert_float)(r))"
    "}";

enum { RESULTS = 26 };

static cl_uint part(cl_ulong value, int index, int bits)
{
    return (cl_uint)(value >> (index * bits) & ((1ULL << bits) - 1));
}

static cl_uint differences(cl_uint x, cl_uint y, int bits, bool skips_zeros)
{
    cl_uint sum = 0;
    for (int i = 0; i < 32 / bits; i++)
        if (part(y, i, bits) || !skips_zeros)
            sum += (cl_uint)llabs((long long)part(x, i, bits) - part(y, i, bits));
    return sum;
}

static cl_ulong sliding_differences(cl_ulong bytes, cl_uint reference, cl_ulong sums, bool skips_zeros)
{
    cl_ulong result = 0;
    for (int i = 0; i < 4; i++) {
        cl_ushort sum = part(sums, i, 16) + differences((cl_uint)(bytes >> 8 * i), reference, 8, skips_zeros);
        result |= (cl_ulong)sum << 16 * i;
    }
    return result;
}

static cl_uint means(cl_uint x, cl_uint y, cl_uint z)
{
    cl_uint result = 0;
    for (int i = 0; i < 4; i++)
        result += (part(x, i, 8) + part(y, i, 8) + part(z, i, 8) % 2) / 2 << 8 * i;
    return result;
}

/* The value is already extended to 64 bits, with its sign or with zeros. */
static cl_uint field(cl_long value, cl_uint offset, cl_uint width, bool is_signed)
{
    cl_long size = 1LL << width, bits = (value >> offset) & (size - 1);
    return (cl_uint)(is_signed && width && bits >= size / 2 ? bits - size : bits);
}

/* Rank 0 is the least of three. */
static cl_long ranked(int rank, cl_long x, cl_long y, cl_long z)
{
    cl_long least = (cl_long)fminl(fminl(x, y), z), most = (cl_long)fmaxl(fmaxl(x, y), z);
    return (cl_long[]){least, x + y + z - least - most, most}[rank];
}

static void work_out(cl_ulong a, cl_ulong b, cl_ulong c, cl_ulong results[RESULTS])
{
    cl_uint x = (cl_uint)a, y = (cl_uint)b, z = (cl_uint)c;
    cl_ulong joined = (cl_ulong)x << 32 | y, *next = results;
    for (int i = 0; i < 4; i++)
        *next++ = part(x, i, 8);
    *next++ = (cl_uint)(joined >> z % 32);
    *next++ = (cl_uint)(joined >> z % 4 * 8);
    *next++ = means(x, y, z);
    *next++ = z + differences(x, y, 8, false);
    *next++ = z + (differences(x, y, 8, false) << 16);
    *next++ = z + differences(x, y, 8, true);
    *next++ = z + differences(x, y, 16, false);
    *next++ = z + differences(x, y, 32, false);
    *next++ = sliding_differences(a, y, c, false);
    *next++ = sliding_differences(a, y, c, true);
    *next++ = ((1U << x % 32) - 1) << y % 32;
    *next++ = field(x, y % 32, z % 32, false);
    *next++ = field((cl_int)x, y % 32, z % 32, true);
    for (int rank = 0; rank < 3; rank++) {
        cl_long with_sign = ranked(rank, (cl_int)x, (cl_int)y, (cl_int)z);
        cl_uint float_bits;
        memcpy(&float_bits, &(float){(float)with_sign}, sizeof float_bits);
        next[rank] = (cl_uint)ranked(rank, x, y, z);
        next[3 + rank] = (cl_uint)with_sign;
        next[6 + rank] = float_bits;
    }
}

/* Bytes of 0 and 255 are common, since they mask, carry and make the extreme shifts. */
static cl_ulong awkward_bits(void)
{
    cl_ulong bits = 0;
    for (int i = 0; i < 8; i++)
        bits = bits << 8 | (cl_uchar[]){0, 255, (cl_uchar)random_bits(), (cl_uchar)random_bits()}[random_bits() % 4];
    return bits;
}

TEST(each_component_matches_the_host)
{
    static cl_ulong in[3][SAMPLES], out[RESULTS][SAMPLES], expected[RESULTS][SAMPLES];
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        cl_ulong results[RESULTS];
        for (size_t i = 0; i < 3; i++)
            in[i][sample] = awkward_bits();
        work_out(in[0][sample], in[1][sample], in[2][sample], results);
        for (size_t row = 0; row < RESULTS; row++)
            expected[row][sample] = results[row];
    }
    const int widths[] = {1, 2, 3, 4, 8, 16};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const char *options = format_text(cl, "-DSAMPLES=%d -DWIDTH=%.0d", SAMPLES, widths[i] > 1 ? widths[i] : 0);
        LAUNCH(cl, build_kernel(cl, source, options), GLOBAL(SAMPLES / widths[i]), IN(in), OUT(out));
        ASSERT_ARRAYS_EQUAL((cl_ulong *)out, (cl_ulong *)expected, RESULTS * SAMPLES);
    }
}

TEST(whole_vectors_are_packed_and_summed)
{
    const char *kernel = "#if defined cl_amd_media_ops && defined cl_amd_media_ops2\n"
                         "kernel void k(global float4 *values, global uint4 *words, global uint *out) {"
                         "    out[0] = amd_pack(values[0]), out[1] = amd_pack(values[1]);"
                         "    out[2] = amd_sad4(words[0], words[1], 1000);"
                         "    out[3] = amd_min3(values[1].x, 7.0f, 9.0f), out[4] = amd_max3(7.0f, values[1].x, 9.0f);"
                         "}\n"
                         "#endif";
    cl_float values[] = {1.9F, 255, 0.5F, 128, NAN, -3, 258, 4};
    cl_uint words[] = {0x01020304, 0xff000000, 7, 0x00100000, 0x04030201, 0x000000ff, 9, 0x00100000}, out[5];
    LAUNCH(cl, build_kernel(cl, kernel, "-cl-std=CL1.1 -Werror"), GLOBAL(1), IN(values), IN(words), OUT(out));
    ASSERT_ELEMENTS(out, 0x8000ff01, 0x04020000, 1000 + 8 + 510 + 2, 7, 9);
}
