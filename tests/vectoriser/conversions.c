/* What OpenCL leaves open has one result, whether the compiler or the processor works it out. */
#include "support/harness.h"

#include <math.h>

enum { FIELDS = 12 };

static const char conversions[] =
    "void convert(global long *p, REAL x) {\n"
    "    p[0] = (int)x, p[1] = (uint)x, p[2] = (long)x, p[3] = (ulong)x;\n"
    "    p[4] = (char)x, p[5] = (uchar)x, p[6] = (short)x, p[7] = (ushort)x;\n"
    "    p[8] = convert_int(x), p[9] = convert_uint4((float4)x).y, p[10] = convert_uchar(x);\n"
    "    p[11] = (int)(fmin(fmax((float)x, -1e5f), 3e9f) * 2);\n"
    "}\n"
    "kernel void loaded(global const float *in, global long *out) {\n"
    "    convert(out + 12 * get_global_id(0), in[get_global_id(0)]);\n"
    "}\n"
    "kernel void known(global long *out) {\n"
    "    convert(out, INFINITY), convert(out + 12, -INFINITY), convert(out + 24, NAN), convert(out + 36, 300);\n"
    "    convert(out + 48, -300), convert(out + 60, 3e9f), convert(out + 72, -3e9f), convert(out + 84, 1e19f);\n"
    "    out[1] = (uint)1e10f, out[13] = (uint)-25000.f, out[41] = (uchar)300.f;\n"
    "}";

static const float wild[] = {INFINITY, -INFINITY, NAN,     300,     -300,    3e9F,  -3e9F, 1e19F,
                             0x1p31F,  -0x1p31F,  0x1p32F, 0x1p63F, 0x1p64F, -0.9F, 70000, 0x1.fffffep30F};

static long double saturated(long double x, long double lowest, long double highest)
{
    return isnan(x) ? 0 : truncl(fminl(fmaxl(x, lowest), highest));
}

static void check_fields(const cl_long *fields, float x)
{
    cl_int word = (cl_int)saturated(x, CL_INT_MIN, CL_INT_MAX);
    cl_uint natural = (cl_uint)saturated(x, 0, CL_UINT_MAX);
    cl_long expected[FIELDS] = {word,
                                natural,
                                (cl_long)saturated(x, CL_LONG_MIN, CL_LONG_MAX),
                                (cl_long)(cl_ulong)saturated(x, 0, CL_ULONG_MAX),
                                (cl_char)word,
                                (cl_uchar)word,
                                (cl_short)word,
                                (cl_ushort)word,
                                word,
                                natural,
                                (cl_uchar)word,
                                (cl_int)saturated(fminf(fmaxf(x, -1e5F), 3e9F) * 2, CL_INT_MIN, CL_INT_MAX)};
    ASSERT_ARRAYS_EQUAL(fields, expected, FIELDS);
}

static void check_conversions(struct fixture *cl, const char *options)
{
    enum { ITEMS = 64, KNOWN = 8 };
    cl_float in[ITEMS];
    cl_long out[ITEMS][FIELDS];
    for (size_t i = 0; i < ITEMS; i++)
        in[i] = wild[i % COUNT_OF(wild)];
    cl_program program = build_program(cl, conversions, options);
    LAUNCH(cl, create_kernel(cl, program, "loaded"), GLOBAL(ITEMS), IN(in), OUT(out));
    for (size_t i = 0; i < ITEMS; i++)
        check_fields(out[i], in[i]);
    LAUNCH(cl, create_kernel(cl, program, "known"), GLOBAL(1), OUT(out));
    for (size_t i = 0; i < KNOWN; i++)
        check_fields(out[i], in[i]);
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(a_real_out_of_range_saturates, 0, 1)
{
    check_conversions(cl, "-DREAL=float");
}

TEST(a_double_out_of_range_saturates_even_unoptimised)
{
    check_conversions(cl, "-DREAL=double");
    check_conversions(cl, "-DREAL=float -cl-opt-disable");
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(fmin_and_fmax_of_zeros_have_one_sign, 0, 1)
{
    enum { ITEMS = 32 };
    const char *source = "int4 signs(float a, float b) {\n"
                         "    return -signbit((float4)(fmin(a, b), fmin(b, a), fmax(a, b), fmax((float2)b, a).y));\n"
                         "}\n"
                         "kernel void k(global const float *in, global int4 *out) {\n"
                         "    size_t i = get_global_id(0);\n"
                         "    out += 4 * i;\n"
                         "    out[0] = signs(in[i], -in[i]), out[1] = signs(0, -0.f);\n"
                         "    out[2] = signs(in[i], -0.f), out[3] = signs(0, -in[i]);\n"
                         "}";
    cl_float in[ITEMS] = {0};
    cl_device_type type;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    bool is_gpu = type & CL_DEVICE_TYPE_GPU; /* where -0 is less than 0 */
    cl_int out[4 * ITEMS][4];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(out));
    for (size_t i = 0; i < COUNT_OF(out); i++)
        ASSERT_ELEMENTS(out[i], is_gpu, 1, 0, !is_gpu);
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(a_choice_of_zero_keeps_its_sign, 0, 1)
{
    enum { ITEMS = 32 };
    const char *source = "kernel void k(global const float *in, global float4 *out) { float x = in[get_global_id(0)];"
                         "  out[get_global_id(0)] = (float4)(x < 0 ? x : 0, x > 0 ? x : 0, -x > 0 ? -x : -0.f,"
                         "                                   x < 0 ? 0 : x); }";
    cl_float in[ITEMS];
    cl_uint out[ITEMS][4];
    for (size_t i = 0; i < ITEMS; i++)
        in[i] = -0.F;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(out));
    for (size_t i = 0; i < ITEMS; i++)
        ASSERT_ELEMENTS(out[i], 0, 0, 0x80000000, 0x80000000);
}

/* Each lies at or beside a tie between two floats, by less than a double can hold. */
TEST_AT_EACH_LEVEL(an_unsigned_long_is_rounded_once)
{
    enum { ITEMS = 192 };
    const char *source = "kernel void k(global const ulong *in, global float2 *floats, global double *doubles) {"
                         "  size_t i = get_global_id(0);"
                         "  floats[i] = (float2)(in[i], in[i] >> 11); doubles[i] = in[i]; }";
    cl_ulong in[ITEMS];
    cl_float floats[ITEMS][2];
    cl_double doubles[ITEMS];
    for (cl_ulong i = 0; i < ITEMS; i++)
        in[i] = (0x8000008000000000 >> i / 3) + i % 3 - 1;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(floats), OUT(doubles));
    for (size_t i = 0; i < ITEMS; i++)
        assert_true(floats[i][0] == (float)in[i] && floats[i][1] == (float)(in[i] >> 11) &&
                    doubles[i] == (double)in[i]);
}
