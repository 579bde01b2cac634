/* Vector loads and stores, their half forms, and shuffles. */
#include "support/harness.h"

#include <CL/cl_half.h>
#include <math.h>

enum { ITEMS = 19 };

/* The data goes through every address space, one component off alignment. */
static const char relay[] = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                            "#define RELAY(n) {"
                            "    vstore##n(vload##n(id, in + 1), 1, own + 1);"
                            "    vstore##n(vload##n(1, own + 1), id, shared + 1);"
                            "    barrier(CLK_LOCAL_MEM_FENCE);"
                            "    vstore##n(vload##n(18 - id, shared + 1), 18 - id, out + 1);"
                            "    barrier(CLK_LOCAL_MEM_FENCE);"
                            "    out += 320; }\n"
                            "kernel void k(constant T *in, global T *out) {"
                            "    local T shared[320];"
                            "    T own[33];"
                            "    int id = get_global_id(0);"
                            "    RELAY(2) RELAY(3) RELAY(4) RELAY(8) RELAY(16)"
                            "}";

static void check_relay(struct fixture *cl, const char *options, size_t size)
{
    const size_t widths[] = {2, 3, 4, 8, 16}, row = 320 * size, bytes = COUNT_OF(widths) * row;
    cl_uchar *in = allocate(cl, row), *out = allocate(cl, bytes), *expected = allocate(cl, bytes);
    for (size_t i = 0; i < row; i++)
        in[i] = 1 + i % 113;
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        memcpy(expected + i * row + size, in + size, ITEMS * widths[i] * size);
    LAUNCH(cl, build_kernel(cl, relay, options), RANGE(.global = {ITEMS}, .local = {ITEMS}), IN_BYTES(in, row),
           OUT_BYTES(out, bytes));
    ASSERT_ARRAYS_EQUAL(out, expected, bytes);
}

TEST(vectors_move_unaligned_and_touch_nothing_else)
{
    check_relay(cl, "-DT=char", 1);
    check_relay(cl, "-DT=half -cl-std=CL3.0", 2);
    check_relay(cl, "-DT=float", 4);
    check_relay(cl, "-DT=long -cl-std=CL3.0", 8);
}

TEST_AT_EACH_LEVEL(every_half_loads_exactly)
{
    enum { HALVES = 1 << 16 };
    const char *source = "kernel void k(global half *in, global float *out) {"
                         "    size_t id = get_global_id(0);"
                         "    vstore4((float4)(vloada_half3(id, in), vload_half(4 * id + 3, in)), id, out);"
                         "}";
    static cl_half in[HALVES];
    static cl_float out[HALVES], expected[HALVES];
    for (size_t i = 0; i < HALVES; i++) {
        in[i] = (cl_half)i;
        expected[i] = cl_half_to_float(in[i]);
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(HALVES / 4), IN(in), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, HALVES);
}

TEST(halves_store_with_each_rounding)
{
    const char *source = "#define STORE(mode) vstore_half##mode(in[id], id, out); out += n;"
                         "    vstore_half##mode((float)in[id], id, out); out += n;\n"
                         "kernel void k(global double *in, global half *out) {"
                         "    size_t id = get_global_id(0), n = get_global_size(0);"
                         "    STORE() STORE(_rte) STORE(_rtz) STORE(_rtp) STORE(_rtn)"
                         "}";
    const cl_half_rounding_mode modes[] = {CL_HALF_RTE, CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN};
    /* Exact, ties, a tie that only a double escapes, overflows and underflows. */
    const double magnitudes[] = {0,           1,       1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x1p-11 + 0x1p-40,
                                 1 + 0x1p-40, 65504,   65519,       65520,       1e300,
                                 INFINITY,    0x1p-24, 0x1p-25,     0x3p-25,     1e-30,
                                 1e-300};
    enum { COUNT = 2 * COUNT_OF(magnitudes) };
    double in[COUNT];
    cl_half out[COUNT_OF(modes) * 2 * COUNT], expected[COUNT_OF(out)];
    for (size_t i = 0; i < COUNT; i++) {
        in[i] = i % 2 ? -magnitudes[i / 2] : magnitudes[i / 2];
        for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
            expected[2 * mode * COUNT + i] = cl_half_from_double(in[i], modes[mode]);
            expected[(2 * mode + 1) * COUNT + i] = cl_half_from_float((float)in[i], modes[mode]);
        }
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(COUNT), IN(in), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, COUNT_OF(out));
}

TEST(only_aligned_triples_of_halves_leave_a_gap)
{
    const char *source = "kernel void k(global half *packed, global half *aligned) {"
                         "    vstore_half3((float3)(1, 2, 4), 1, packed);"
                         "    vstorea_half3_rtz(vload_half3(1, packed), 1, aligned);"
                         "}";
    cl_half packed[8], aligned[8];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(packed), OUT(aligned));
    ASSERT_ELEMENTS(packed, 0, 0, 0, 0x3c00, 0x4000, 0x4400, 0, 0);
    ASSERT_ELEMENTS(aligned, 0, 0, 0, 0, 0x3c00, 0x4000, 0x4400, 0);
}

TEST(shuffles_use_the_low_bits_of_the_mask)
{
    const char *source = "kernel void k(global uint4 *masks, global int4 *out) {"
                         "    uint4 mask = masks[get_global_id(0)];"
                         "    int8 ramp = (int8)(0, 1, 2, 3, 4, 5, 6, 7);"
                         "    out += 3 * get_global_id(0);"
                         "    out[0] = convert_int4(shuffle(convert_float8(ramp), mask));"
                         "    out[1] = convert_int4(shuffle2((long2)(0, 1), (long2)(2, 3), convert_ulong4(mask)));"
                         "    char16 wide = convert_char16((int16)(ramp, ramp + 8));"
                         "    out[2] = convert_int4(shuffle2(wide, wide + (char)16, convert_uchar4(mask)));"
                         "}";
    const cl_uint choices[] = {8, 4, 32};
    cl_uint masks[4 * ITEMS], out[3 * 4 * ITEMS], expected[COUNT_OF(out)];
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        masks[i] = (cl_uint)i * 0x9e3779b9;
        for (size_t row = 0; row < COUNT_OF(choices); row++)
            expected[i / 4 * 12 + row * 4 + i % 4] = masks[i] % choices[row];
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(masks), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, COUNT_OF(out));
}
