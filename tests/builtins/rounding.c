/* The operations that round correctly, bit for bit beside the host's, and the integer routines that stand in for them
 * where a Vulkan device has none. */
#include "support/harness.h"

#include <math.h>

enum { COUNT = 1 << 15 };

static cl_ulong operands[3][COUNT], results[COUNT];

static cl_ulong next_random(void)
{
    static cl_ulong state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 29;
}

/* Mostly near 1, where sums cancel, or near the ends of the range; and often with long runs of ones or zeros. */
static cl_ulong random_real(int bits, int fraction_bits)
{
    cl_ulong top = (1ULL << (bits - 1 - fraction_bits)) - 1, near = next_random() % 4, fraction = next_random();
    const cl_ulong exponents[] = {near,
                                  top - near,
                                  top / 2 + near,
                                  top / 2 - near,
                                  top / 2 + next_random() % 60 - 30,
                                  top / 4 + near,
                                  top / 2 - 126 - next_random() % 26,
                                  next_random()};
    const cl_ulong fractions[] = {0,
                                  ~0ULL,
                                  fraction << next_random() % 53,
                                  ~(fraction << next_random() % 53),
                                  fraction >> (12 + next_random() % 52),
                                  fraction,
                                  fraction,
                                  fraction};
    return (next_random() & 1) << (bits - 1) | (exponents[next_random() % 8] & top) << fraction_bits |
           (fractions[next_random() % 8] & ((1ULL << fraction_bits) - 1));
}

#define AS(type, from_type, value)                                                                                     \
    (((union {                                                                                                         \
         from_type from;                                                                                               \
         type to;                                                                                                      \
     }){.from = (value)})                                                                                              \
         .to)
#define F(bits) AS(float, cl_uint, (cl_uint)(bits))
#define D(bits) AS(double, cl_ulong, bits)

static void run(struct fixture *cl, int bits, const char *declarations, const char *expression)
{
    for (int i = 0; i < 3 * COUNT; i++)
        operands[i % 3][i / 3] = random_real(bits, bits == 32 ? 23 : 52);
    for (int i = 0; i < COUNT; i += 8) /* so that a multiply-add cancels */
        operands[2][i] = bits == 32 ? AS(cl_uint, float, -F(operands[0][i]) * F(operands[1][i]))
                                    : AS(cl_ulong, double, -D(operands[0][i]) * D(operands[1][i]));
    const char *source = format_text(cl,
                                     "#define F(x) as_float((uint)x)\n#define D as_double\n%s\n"
                                     "kernel void k(global ulong *out, global const ulong *in) {"
                                     "    size_t i = get_global_id(0);"
                                     "    ulong x = in[i], y = in[%d + i], z = in[2 * %d + i];"
                                     "    out[i] = %s; }",
                                     declarations, COUNT, COUNT, expression);
    LAUNCH(cl, build_kernel(cl, source, "-cl-fp32-correctly-rounded-divide-sqrt"), GLOBAL(COUNT), OUT(results),
           IN(operands));
}

/* The result is of the type that `from_bits` makes. `is_open` says where a device may flush. */
#define CHECK(cl, bits, declarations, expression, from_bits, expected, is_open)                                        \
    do {                                                                                                               \
        run(cl, bits, declarations, expression);                                                                       \
        for (int i = 0; i < COUNT; i++) {                                                                              \
            __attribute__((unused)) cl_ulong x = operands[0][i], y = operands[1][i], z = operands[2][i];               \
            __typeof__(from_bits(0)) got = from_bits(results[i]), wanted = expected;                                   \
            if (!(is_open) && !are_identical(got, wanted))                                                             \
                FAIL("%s of %#llx, %#llx, %#llx is %a, not %a", expression, (unsigned long long)x,                     \
                     (unsigned long long)y, (unsigned long long)z, (double)got, (double)wanted);                       \
        }                                                                                                              \
    } while (0)

static bool are_identical(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static cl_device_fp_config config_of(struct fixture *cl, cl_device_info query)
{
    cl_device_fp_config config = 0;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, query, sizeof config, &config, NULL));
    return config;
}

/* The least normal number may have been rounded up from a denormal. */
#define IS_TINY(value, least) ((value) != 0 && fabs((double)(value)) <= (least))
#define MAY_FLUSH(real, least)                                                                                         \
    (!(config & CL_FP_DENORM) &&                                                                                       \
     (IS_TINY(real(x), least) || IS_TINY(real(y), least) || IS_TINY(real(z), least) || IS_TINY(wanted, least)))

TEST(floats_divide_take_roots_and_fuse_exactly)
{
    cl_device_fp_config config = config_of(cl, CL_DEVICE_SINGLE_FP_CONFIG);
    CHECK(cl, 32, "", "as_uint(F(x) / F(y))", F, F(x) / F(y), MAY_FLUSH(F, CL_FLT_MIN));
    CHECK(cl, 32, "", "as_uint(sqrt(F(x)))", F, sqrtf(F(x)), MAY_FLUSH(F, CL_FLT_MIN));
    CHECK(cl, 32, "", "as_uint(fma(F(x), F(y), F(z)))", F, fmaf(F(x), F(y), F(z)), MAY_FLUSH(F, CL_FLT_MIN));
}

TEST(doubles_divide_take_roots_and_fuse_exactly)
{
    cl_device_fp_config config = config_of(cl, CL_DEVICE_DOUBLE_FP_CONFIG);
    if (!config)
        skip();
    CHECK(cl, 64, "", "as_ulong(D(x) / D(y))", D, D(x) / D(y), MAY_FLUSH(D, CL_DBL_MIN));
    CHECK(cl, 64, "", "as_ulong(sqrt(D(x)))", D, sqrt(D(x)), MAY_FLUSH(D, CL_DBL_MIN));
    CHECK(cl, 64, "", "as_ulong(fma(D(x), D(y), D(z)))", D, fma(D(x), D(y), D(z)), MAY_FLUSH(D, CL_DBL_MIN));
}

TEST(doubles_round_to_whole_numbers_exactly)
{
    cl_device_fp_config config = config_of(cl, CL_DEVICE_DOUBLE_FP_CONFIG);
    if (!config)
        skip();
    CHECK(cl, 64, "", "as_ulong(floor(D(x)))", D, floor(D(x)), MAY_FLUSH(D, CL_DBL_MIN));
    CHECK(cl, 64, "", "as_ulong(ceil(D(x)))", D, ceil(D(x)), MAY_FLUSH(D, CL_DBL_MIN));
    CHECK(cl, 64, "", "as_ulong(trunc(D(x)))", D, trunc(D(x)), MAY_FLUSH(D, CL_DBL_MIN));
    CHECK(cl, 64, "", "as_ulong(rint(D(x)))", D, rint(D(x)), MAY_FLUSH(D, CL_DBL_MIN));
    CHECK(cl, 64, "", "as_ulong(round(D(x)))", D, round(D(x)), MAY_FLUSH(D, CL_DBL_MIN));
}

static const char routines[] =
    "ulong __vulkan_add_64(ulong, ulong), __vulkan_multiply_64(ulong, ulong), __vulkan_divide_64(ulong, ulong),"
    "    __vulkan_sqrt_64(ulong), __vulkan_fma_64(ulong, ulong, ulong), __vulkan_widen_32(uint),"
    "    __vulkan_from_signed_64(long), __vulkan_from_unsigned_64(ulong), __vulkan_to_integer_64(ulong),"
    "    __vulkan_floor_64(ulong), __vulkan_ceil_64(ulong), __vulkan_trunc_64(ulong), __vulkan_roundeven_64(ulong),"
    "    __vulkan_minnum_64(ulong, ulong), __vulkan_maxnum_64(ulong, ulong);"
    "uint __vulkan_fma_32(uint, uint, uint), __vulkan_narrow_64(ulong), __vulkan_compare_64(ulong, ulong);";

#define WHOLE(bits) ((long double)(cl_long)(bits))

/* No program can reach most of these directly on a device without doubles, so they are called by name. */
CPU_TEST(the_routines_for_doubles_agree_with_the_processor)
{
    CHECK(cl, 64, routines, "__vulkan_add_64(x, y)", D, D(x) + D(y), false);
    CHECK(cl, 64, routines, "__vulkan_multiply_64(x, y)", D, D(x) * D(y), false);
    CHECK(cl, 64, routines, "__vulkan_divide_64(x, y)", D, D(x) / D(y), false);
    CHECK(cl, 64, routines, "__vulkan_sqrt_64(x)", D, sqrt(D(x)), false);
    CHECK(cl, 64, routines, "__vulkan_fma_64(x, y, z)", D, fma(D(x), D(y), D(z)), false);
    CHECK(cl, 32, routines, "__vulkan_fma_32(x, y, z)", F, fmaf(F(x), F(y), F(z)), false);
    CHECK(cl, 32, routines, "__vulkan_widen_32(x)", D, F(x), false);
    CHECK(cl, 64, routines, "__vulkan_narrow_64(x)", F, (float)D(x), false);
    CHECK(cl, 64, routines, "__vulkan_from_signed_64(x)", D, (double)(cl_long)x, false);
    CHECK(cl, 64, routines, "__vulkan_from_unsigned_64(x >> y % 64)", D, (double)(x >> y % 64), false);
    CHECK(cl, 64, routines, "__vulkan_floor_64(x)", D, floor(D(x)), false);
    CHECK(cl, 64, routines, "__vulkan_ceil_64(x)", D, ceil(D(x)), false);
    CHECK(cl, 64, routines, "__vulkan_trunc_64(x)", D, trunc(D(x)), false);
    CHECK(cl, 64, routines, "__vulkan_roundeven_64(x)", D, rint(D(x)), false);
    CHECK(cl, 64, routines, "__vulkan_to_integer_64(x)", WHOLE, trunc(D(x)) + 0.0, !(fabs(D(x)) < 0x1p63));
    CHECK(cl, 64, routines, "__vulkan_minnum_64(x, y)", D, D(x) < D(y) || isnan(D(y)) ? D(x) : D(y), false);
    CHECK(cl, 64, routines, "__vulkan_maxnum_64(x, y)", D, D(x) > D(y) || isnan(D(y)) ? D(x) : D(y), false);
    CHECK(cl, 64, routines, "__vulkan_compare_64(x, y)", WHOLE,
          (D(x) == D(y)) + 2 * (D(x) > D(y)) + 4 * (D(x) < D(y)) + 8 * !!isunordered(D(x), D(y)), false);
}

/* A compiler that sees a constant is tempted by rules such as 0 / x = 0, which some x breaks. */
TEST(a_special_value_acts_alike_as_a_constant)
{
    static const char *const constants[] = {"0.0f", "-0.0f", "1.0f", "-1.0f", "INFINITY", "NAN"};
    static const char *const formulas[] = {"c + x", "c - x",        "x - c",        "c * x",   "c / x",
                                           "x / c", "fma(c, x, x)", "fma(x, x, c)", "(c < x)", "(c >= x)"};
    static const char *const of_twins[] = {"x - c", "x / c", "(x == c)"};
    cl_float values[] = {0.0F, -0.0F, 1, -1, INFINITY, NAN, -INFINITY, 3};
    enum { CASES = COUNT_OF(constants) * COUNT_OF(formulas) + COUNT_OF(of_twins) };
    const char *cases[CASES], *body = "";
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        for (size_t j = 0; j < COUNT_OF(formulas); j++)
            cases[count++] = format_text(cl, "BOTH(%s, in[%zu], %s)", constants[i], i, formulas[j]);
    for (size_t i = 0; i < COUNT_OF(of_twins); i++)
        cases[count++] = format_text(cl, "BOTH(x, in[i], %s)", of_twins[i]);
    for (size_t i = 0; i < CASES; i++)
        body = format_text(cl, "%s%s\n", body, cases[i]);
    const char *source = format_text(cl,
                                     "#define ONE(value, formula) { T c = value; *out++ = formula; }\n"
                                     "#define BOTH(seen, hidden, formula) ONE(seen, formula) ONE(hidden, formula)\n"
                                     "kernel void k(global float *out, volatile global const float *in) {"
                                     "    size_t i = get_global_id(0); T x = in[i]; out += i * %d; %s }",
                                     2 * CASES, body);
    for (int is_double = 0; is_double <= (config_of(cl, CL_DEVICE_DOUBLE_FP_CONFIG) != 0); is_double++) {
        cl_float got[COUNT_OF(values)][CASES][2];
        const char *options =
            format_text(cl, "-cl-fp32-correctly-rounded-divide-sqrt -DT=%s", is_double ? "double" : "float");
        LAUNCH(cl, build_kernel(cl, source, options), GLOBAL(COUNT_OF(values)), OUT(got), IN(values));
        for (size_t i = 0; i < COUNT_OF(values) * CASES; i++) {
            const cl_float *pair = got[i / CASES][i % CASES];
            if (AS(cl_uint, float, pair[0]) != AS(cl_uint, float, pair[1]) && !(isnan(pair[0]) && isnan(pair[1])))
                fail_msg("%s with x = %g and %s gives %g, not %g", cases[i % CASES], (double)values[i / CASES], options,
                         (double)pair[0], (double)pair[1]);
        }
    }
}

TEST(an_integer_that_goes_through_a_float_is_rounded)
{
    const char *source = "kernel void k(global int *out, global const int *in) {"
                         "    out[0] = (uint)(float)(uint)in[0], out[1] = (int)(float)in[1];"
                         "    out[2] = (float)in[0] < (float)(in[0] + in[2]), out[3] = (float)in[0] == (float)in[3];"
                         "    out[4] = (long)(float)((long)in[0] << 8) >> 8;"
                         "    out[5] = as_int((float)(int)(-0.25f * in[2])); }";
    cl_int in[] = {0x40000001, -0x40000001, 1, 0x40000002}, out[6];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(out), IN(in));
    ASSERT_ELEMENTS(out, 0x40000000, -0x40000000, 0, 1, 0x40000000, 0);
}
