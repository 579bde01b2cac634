/* What a GPU's own instructions, or NVIDIA's assembler, would get wrong. */
#include "support/harness.h"

#include <math.h>

TEST(the_least_short_is_its_own_negative)
{
    const char *source = "kernel void k(global const short *in, global int *out)"
                         "{ out[0] = (short)abs(in[0]); out[1] = (short)-in[1]; }";
    cl_short in[] = {CL_SHRT_MIN, CL_SHRT_MIN};
    cl_int out[2];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(in), OUT(out));
    ASSERT_ELEMENTS(out, CL_SHRT_MIN, CL_SHRT_MIN);
}

TEST(a_negation_survives_among_three_extremes)
{
    const char *source = "kernel void k(global const int *in, global int *out) {"
                         "  out[0] = max(max(in[0], -in[1]), in[2]); out[1] = min(min(in[3], -in[4]), in[5]); }";
    cl_int in[] = {1, 9, 2, 1, 9, 2}, out[2];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(in), OUT(out));
    ASSERT_ELEMENTS(out, 2, -9);
}

TEST(a_clamped_short_chooses_the_right_side)
{
    const char *source = "kernel void k(global int2 *out) { long i = get_global_id(0);"
                         "  out[i][min(max((long)(short)((i << 2) + 32767), 0L), 1L)] = 7; }";
    cl_int out[] = {1, 2, 3, 4, 5, 6};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(3), IN_OUT(out));
    ASSERT_ELEMENTS(out, 1, 7, 7, 4, 7, 6);
}

TEST(nested_choices_leave_their_shared_arm_alone)
{
    const char *source = "kernel void k(global uint4 *out, uchar4 x, uchar4 y) { uint i = get_global_id(0);"
                         "  uchar4 rows[] = {x, y, x, x.wzyx, x}, other[] = {y, x, x, y, x};"
                         "  out[i] = convert_uint4(rows[i % 5]) * 100 + convert_uint4(other[i * i % 5]) * 10 +"
                         "           convert_uint4(x); }";
    cl_uchar4 x = {{1, 2, 3, 4}}, y = {{5, 6, 7, 8}};
    cl_uint out[20];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(5), OUT(out), VALUE(x), VALUE(y));
    ASSERT_ELEMENTS(out, 151, 262, 373, 484, 511, 622, 733, 844, 111, 222, 333, 444, 411, 322, 233, 144, 111, 222, 333,
                    444);
}

TEST(high_halves_of_long_products_have_every_carry)
{
    const char *source =
        "kernel void k(global ulong *p) { p[0] = mul_hi(p[0], p[1]); p[1] = mul_hi((long)p[2], (long)p[3]); }";
    cl_ulong data[] = {CL_ULONG_MAX, CL_ULONG_MAX - 1, (cl_ulong)CL_LONG_MIN, 6};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(data));
    ASSERT_ELEMENTS(data, CL_ULONG_MAX - 2, (cl_ulong)-3, (cl_ulong)CL_LONG_MIN, 6);
}

TEST(masking_the_sign_of_a_nan_keeps_its_other_bits)
{
    const char *source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                         "kernel void k(global float *f, global double *d) {"
                         "  f[0] = as_float(as_uint(f[0]) & 0x7fffffff); f[1] = as_float(as_uint(f[1]) ^ 0x80000000);"
                         "  d[0] = as_double(as_ulong(d[0]) & LONG_MAX); }";
    cl_uint floats[] = {0xffc01234, 0x7fc04321};
    cl_ulong doubles[] = {0xfff8000000001234};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(floats), IN_OUT(doubles));
    ASSERT_ELEMENTS(floats, 0x7fc01234, 0xffc04321);
    ASSERT_ELEMENTS(doubles, 0x7ff8000000001234);
}

TEST(a_sum_of_squares_may_be_denormal)
{
    const char *source = "kernel void k(global float *p)"
                         "{ p[0] = rsqrt(p[0] * p[0] + 0x1p-140f); p[1] = rsqrt(p[1] * p[1] + 16); }";
    cl_float data[] = {0, 3};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(data));
    assert_true(fabsf(data[0] * 0x1p-70f - 1) <= 2 * CL_FLT_EPSILON);
    assert_true(fabsf(data[1] * 5 - 1) <= 3 * CL_FLT_EPSILON);
}

TEST(many_wide_loads_keep_their_elements_in_place)
{
    const char *source = "kernel void k(global const int16 *in, global int16 *out)"
                         "{ out[0] = in[0] + 2 * in[1] + 4 * in[2] + 8 * in[3]; }";
    cl_int in[64], out[16], expected[16] = {0};
    for (int i = 0; i < 64; i++) {
        in[i] = i * i;
        expected[i % 16] += in[i] << i / 16;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(in), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, 16);
}

TEST(each_byte_of_a_word_converts_exactly)
{
    const char *source = "kernel void k(global const uint *in, global const uchar2 *pairs, global float *out) {"
                         "  for (int i = 0; i < 4; i++) out[i] = in[0] >> 8 * i & 255;"
                         "  out[4] = in[0] >> 4 & 255; out[5] = in[0] >> 16; out[6] = pairs[0].x * 2 + pairs[0].y; }";
    cl_uint in = 0xff807f01;
    cl_uchar pair[] = {200, 3};
    cl_float out[7];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(in), IN(pair), OUT(out));
    ASSERT_ELEMENTS(out, 1, 127, 128, 255, 0xf0, 0xff80, 403);
}

TEST(the_low_bits_of_a_real_are_stored_as_they_are)
{
    const char *source = "kernel void k(global uchar *bytes, global ushort2 *shorts, global uint *words, float x) {\n"
                         "    *bytes = as_uint(x + 0x1.8p23f);\n"
                         "    *shorts = (ushort2)(as_uint(x + 0x1p23f), as_uint(x + 0x1p22f));\n"
                         "    *words = as_ulong(x + 0x1.8p52);\n"
                         "}";
    cl_uchar bytes[1];
    cl_ushort shorts[2];
    cl_uint words[1];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(bytes), OUT(shorts), OUT(words), VALUE(7.F));
    ASSERT_ELEMENTS(bytes, 7);
    ASSERT_ELEMENTS(shorts, 7, 14);
    ASSERT_ELEMENTS(words, 7);
}

TEST(constant_vectors_of_three_keep_their_padding)
{
    const char *source =
        "constant int3 points[3] = {(int3)(1, 2, 3), 0, (int3)(7, 8, 9)};\n"
        "constant struct { char3 c; short s; double3 d; int i; } mixed[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};\n"
        "kernel void k(global int *p) {\n"
        "    int i = *p;\n"
        "    p[0] = points[2 * i].y, p[1] = mixed[i].c.z, p[2] = mixed[i].s, p[3] = mixed[i].d.x, p[4] = mixed[i].i;\n"
        "}";
    cl_int data[5] = {1};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(data));
    ASSERT_ELEMENTS(data, 8, 5, 6, 7, 8);
}

TEST(absolute_differences_span_their_types)
{
    const char *source = "kernel void k(global const int *in, global uint *out) { int a = in[0], b = in[1], c = in[2];"
                         "  out[0] = abs_diff(a, b) + c; out[1] = abs_diff((uint)a, (uint)b) + c;"
                         "  out[2] = c + abs_diff((char)a, (char)b); out[3] = abs_diff((uchar)a, (uchar)b);"
                         "  out[4] = (char)abs_diff((char)b, (char)c); out[5] = abs((short)a - (short)b) + c;"
                         "  out[6] = abs((int)((uint)a - b)); }";
    cl_int in[] = {(cl_int)0x80008080, 0x7fff7f7f, -2};
    cl_uint out[7];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(in), OUT(out));
    ASSERT_ELEMENTS(out, 0xfffefefd, 0x100ff, 253, 1, 0xffffff81, 0xfefd, 0x10101);
}

TEST(vectors_of_bytes_and_shorts_load_from_any_place)
{
    enum { PLACES = 9, WORDS = 9 };
    const char *source = "kernel void k(global const uchar *p, global uint *out) {"
                         "  int i = get_global_id(0); out += 9 * i;"
                         "  out[0] = as_uint(vload4(0, p + i)); vstore4(as_uint4(vload16(0, p + i)), 0, out + 1);"
                         "  vstore4(as_uint4(vload8(0, (global const ushort *)p + i)), 0, out + 5); }";
    cl_uchar bytes[32];
    cl_uint out[PLACES][WORDS], expected[PLACES][WORDS];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (cl_uchar)(i * 37 + 1);
    for (size_t i = 0; i < PLACES; i++) {
        memcpy(&expected[i][0], bytes + i, 4);
        memcpy(&expected[i][1], bytes + i, 16);
        memcpy(&expected[i][5], bytes + 2 * i, 16);
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(PLACES), IN(bytes), OUT(out));
    assert_memory_equal(out, expected, sizeof out);
}

TEST(the_lowest_bit_of_a_long_chooses_an_address)
{
    const char *source = "kernel void k(global int *counts) {"
                         "  long item = (long)get_global_id(1) * (long)get_global_size(0) + (long)get_global_id(0);"
                         "  atomic_inc(&counts[4 + ((uint)item & 1) * 5u * 2]); }";
    cl_int counts[15];
    LAUNCH(cl, build_kernel(cl, source, "-cl-opt-disable"), GLOBAL(12, 2), OUT(counts));
    assert_true(counts[4] == 12 && counts[14] == 12);
}
