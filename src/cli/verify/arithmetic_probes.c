/* Integer and floating-point arithmetic. */
#include "cli/verify/probe.h"

#include <float.h>
#include <math.h>

static void integers(struct session *session)
{
    enum { ITEMS = 8 };
    static const char *const names[] = {"mul_hi",   "rotate",    "add_sat",           "clz",
                                        "division", "remainder", "convert_uchar_sat", "convert_int_rtn"};
    cl_uint in[ITEMS * 2];
    struct expectation expected[ITEMS * ARRAY_LENGTH(names)];
    for (size_t i = 0; i < ITEMS; i++) {
        cl_uint a = in[i * 2] = test_word(i * 2), b = in[i * 2 + 1] = test_word(i * 2 + 1), shift = b % 32;
        cl_int signed_a = (cl_int)a, divisor = (cl_int)(b % 1000 + 1);
        const cl_uint results[] = {
            (cl_uint)((cl_ulong)a * b >> 32),
            a << shift | a >> (32 - shift) % 32,
            a + b < a ? CL_UINT_MAX : a + b,
            a >> shift ? (cl_uint)__builtin_clz(a >> shift) : 32,
            (cl_uint)(signed_a / divisor),
            (cl_uint)(signed_a % divisor),
            signed_a < 0 ? 0 : (cl_uint)min_size(a >> 22, CL_UCHAR_MAX),
            (cl_uint)(signed_a >> 19),
        };
        for (size_t j = 0; j < ARRAY_LENGTH(names); j++)
            expected[i * ARRAY_LENGTH(names) + j] =
                (struct expectation){results[j], 0, label(session, "%s with a = %u, b = %u", names[j], a, b)};
    }
    run_trial(session, &(struct trial){KERNEL(integers), .global = {ITEMS}, .inputs = {BUFFER(in)}, EXPECT(expected)});
}

static void long_integers(struct session *session)
{
    enum { ITEMS = 4 };
    static const char *const names[] = {"product", "quotient", "shift", "difference"};
    cl_ulong in[ITEMS * 2];
    struct expectation expected[ITEMS * ARRAY_LENGTH(names) * 2], *next = expected;
    for (size_t i = 0; i < ARRAY_LENGTH(in); i++)
        in[i] = (cl_ulong)test_word(i) << 32 | test_word(i + 100);
    for (size_t i = 0; i < ITEMS; i++) {
        const cl_ulong a = in[i * 2], b = in[i * 2 + 1], results[] = {a * b, a / (b >> 40 | 1), a << b % 64, a - b};
        for (size_t j = 0; j < ARRAY_LENGTH(names) * 2; j++)
            *next++ = (struct expectation){
                (cl_uint)(results[j / 2] >> j % 2 * 32), 0,
                label(session, "the %s half of work-item %zu's %s", j % 2 ? "high" : "low", i, names[j / 2])};
    }
    run_trial(session,
              &(struct trial){KERNEL(long_integers), .global = {ITEMS}, .inputs = {BUFFER(in)}, EXPECT(expected)});
}

static long double reciprocal_root(long double x)
{
    return 1 / sqrtl(x);
}

static long double quotient(long double x, long double y)
{
    return x / y;
}

static long double product(long double x, long double y)
{
    return x * y;
}

/* The sine, so many quarter turns on. Some C libraries leave a large argument to the x87, whose pi is too short. */
static long double turned_sine(long double x, long quarters)
{
    /* Half of pi, in parts whose multiples are exact. */
    static const double parts[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
    long turns = lroundl(x / parts[0]);
    for (size_t i = 0; i < ARRAY_LENGTH(parts); i++)
        x -= (long double)turns * parts[i];
    long quadrant = (turns + quarters) & 3;
    return (quadrant & 2 ? -1 : 1) * (quadrant & 1 ? cosl(x) : sinl(x));
}

static long double sine(long double x)
{
    return turned_sine(x, 0);
}

static long double cosine(long double x)
{
    return turned_sine(x, 1);
}

static long double tangent(long double x)
{
    return sine(x) / cosine(x);
}

enum precision { FULL_FLOAT, EMBEDDED_FLOAT, DOUBLE };

/* In the order of the cases in maths.cl. The ranges give no denormal result, since a device may flush those. */
static const struct function {
    const char *name;
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
    double low, high;
    double ulps[3]; /* the specification's bounds, by enum precision */
} functions[] = {
    {"sqrt", sqrtl, NULL, 0.01, 1e6, {3, 4, 0.5}},
    {"rsqrt", reciprocal_root, NULL, 0.01, 1e6, {2, 4, 2}},
    {"cbrt", cbrtl, NULL, -1e4, 1e4, {2, 4, 2}},
    {"exp", expl, NULL, -80, 80, {3, 4, 3}},
    {"exp2", exp2l, NULL, -100, 100, {3, 4, 3}},
    {"expm1", expm1l, NULL, -0.5, 0.5, {3, 4, 3}},
    {"log", logl, NULL, 0.01, 4, {3, 4, 3}},
    {"log2", log2l, NULL, 0.01, 100, {3, 4, 3}},
    {"log10", log10l, NULL, 0.01, 1e6, {3, 4, 3}},
    {"log1p", log1pl, NULL, -0.5, 0.5, {2, 4, 2}},
    {"sin", sine, NULL, -1e5, 1e5, {4, 4, 4}},
    {"cos", cosine, NULL, -100, 100, {4, 4, 4}},
    {"tan", tangent, NULL, -10, 10, {5, 5, 5}},
    {"asin", asinl, NULL, -1, 1, {4, 4, 4}},
    {"acos", acosl, NULL, -1, 1, {4, 4, 4}},
    {"atan", atanl, NULL, -10, 10, {5, 5, 5}},
    {"sinh", sinhl, NULL, -20, 20, {4, 4, 4}},
    {"cosh", coshl, NULL, -20, 20, {4, 4, 4}},
    {"tanh", tanhl, NULL, -3, 3, {5, 5, 5}},
    {"erf", erfl, NULL, -3, 3, {16, 16, 16}},
    {"floor", floorl, NULL, -100, 100, {0, 0, 0}},
    {"rint", rintl, NULL, -100, 100, {0, 0, 0}},
    {"pow", NULL, powl, 0.1, 20, {16, 16, 16}},
    {"atan2", NULL, atan2l, -10, 10, {6, 6, 6}},
    {"hypot", NULL, hypotl, -1e30, 1e30, {4, 4, 4}},
    {"fmod", NULL, fmodl, 0.1, 1000, {0, 0, 0}},
    {"division", NULL, quotient, 0.1, 1000, {2.5, 3, 0.5}},
    /* An embedded device may round towards zero. */
    {"multiplication", NULL, product, -1000, 1000, {0.5, 1, 0.5}},
};

static struct expectation expect_value(struct session *session, const struct function *function,
                                       enum precision precision, double x, double y)
{
    double value = (double)(function->unary ? function->unary(x) : function->binary(x, y));
    double ulps = function->ulps[precision];
    int exponent;
    frexp(value, &exponent);
    double unit = ldexp(1, exponent - (precision == DOUBLE ? DBL_MANT_DIG : FLT_MANT_DIG));
    /* The reference has an error too: it is rounded to double, and on some hosts it was never any wider. */
    double margin = precision != DOUBLE ? 0.01 : LDBL_MANT_DIG > DBL_MANT_DIG ? 0.5 : 4;
    int digits = precision == DOUBLE ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
    const char *call = function->unary ? label(session, "%s(%.*g)", function->name, digits, x)
                                       : label(session, "%s(%.*g, %.*g)", function->name, digits, x, digits, y);
    return (struct expectation){value, ulps > 0 ? (ulps + margin) * unit : 0, call};
}

static void check_functions(struct session *session, enum precision precision, const char *definitions)
{
    enum { ITEMS = 32 };
    const char *source = label(session, "%s\n%s", definitions, embedded_text("verify/kernels/maths.cl"));
    for (cl_uint index = 0; index < ARRAY_LENGTH(functions); index++) {
        const struct function *function = &functions[index];
        cl_double wide[ITEMS * 2];
        cl_float narrow[ITEMS * 2];
        for (size_t i = 0; i < ARRAY_LENGTH(wide); i++) {
            double value = function->low + (function->high - function->low) * test_word(i + index * 100) / CL_UINT_MAX;
            narrow[i] = (cl_float)value;
            wide[i] = precision == DOUBLE ? value : narrow[i];
        }
        struct expectation expected[ITEMS];
        for (size_t i = 0; i < ITEMS; i++)
            expected[i] = expect_value(session, function, precision, wide[i * 2], wide[i * 2 + 1]);
        struct input in = precision == DOUBLE ? (struct input)BUFFER(wide) : (struct input)BUFFER(narrow);
        run_trial(session,
                  &(struct trial){source, "maths", .global = {ITEMS}, .inputs = {in, VALUE(index)},
                                  .type = precision == DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT, EXPECT(expected)});
    }
}

static void float_maths(struct session *session)
{
    check_functions(session, session->embedded ? EMBEDDED_FLOAT : FULL_FLOAT, "typedef float real;");
}

static void double_maths(struct session *session)
{
    check_functions(session, DOUBLE, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef double real;");
}

const struct probe arithmetic_probes[] = {
    {"integers", "Integer operations and conversions are exact.", integers, 0},
    {"long-integers", "64-bit integer operations are exact.", long_integers, NEEDS_LONG},
    {"float-maths", "Maths functions on floats keep within their error bounds.", float_maths, 0},
    {"double-maths", "Maths functions on doubles keep within their error bounds.", double_maths, NEEDS_DOUBLE},
    {0},
};
