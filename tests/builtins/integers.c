/* The integer functions agree with arithmetic in 128 bits. */
#include "builtins/arithmetic.h"

static __int128 smaller(__int128 x, __int128 y)
{
    return x < y ? x : y;
}

static __int128 larger(__int128 x, __int128 y)
{
    return x < y ? y : x;
}

static __int128 saturate(const struct scalar_type *type, __int128 value)
{
    return smaller(larger(value, (__int128)lowest(type)), (__int128)highest(type));
}

static uint64_t bits_of(const struct scalar_type *type, __int128 value)
{
    return (uint64_t)value << (64 - type->bits) >> (64 - type->bits);
}

/* The product of two ulongs may wrap, but its bits are still right. */
static __int128 product(__int128 x, __int128 y)
{
    return (__int128)((unsigned __int128)x * (unsigned __int128)y);
}

static __int128 saturating_mad(const struct scalar_type *type, __int128 x, __int128 y, __int128 z)
{
    bool is_huge = fabsl((long double)x * (long double)y) > 0x1p100L;
    return saturate(type, is_huge ? ((x < 0) == (y < 0) ? 1 : -1) * ((__int128)1 << 100) : x * y + z);
}

static __int128 rotated(const struct scalar_type *type, __int128 x, __int128 count)
{
    unsigned __int128 shifted = (unsigned __int128)bits_of(type, x) << (count & (type->bits - 1));
    return (__int128)(shifted | shifted >> type->bits);
}

/* Each row: a name, OpenCL C, and a value in C with the right low bits. */
#define FUNCTIONS(ROW)                                                                                                 \
    ROW(abs, "abs(x)", larger(x, -x))                                                                                  \
    ROW(abs_diff, "abs_diff(x, y)", larger(x - y, y - x))                                                              \
    ROW(add_sat, "add_sat(x, y)", saturate(type, x + y))                                                               \
    ROW(sub_sat, "sub_sat(x, y)", saturate(type, x - y))                                                               \
    ROW(hadd, "hadd(x, y)", (x + y) >> 1)                                                                              \
    ROW(rhadd, "rhadd(x, y)", (x + y + 1) >> 1)                                                                        \
    ROW(clamp, "clamp(x, min(y, z), max(y, z))", smaller(larger(x, smaller(y, z)), larger(y, z)))                      \
    ROW(clz, "clz(x)", x ? __builtin_clzll(bits_of(type, x)) - (64 - type->bits) : type->bits)                         \
    ROW(ctz, "ctz(x)", x ? __builtin_ctzll(bits_of(type, x)) : type->bits)                                             \
    ROW(popcount, "popcount(x)", __builtin_popcountll(bits_of(type, x)))                                               \
    ROW(mul_hi, "mul_hi(x, y)", product(x, y) >> type->bits)                                                           \
    ROW(mad_hi, "mad_hi(x, y, z)", (product(x, y) >> type->bits) + z)                                                  \
    ROW(mad_sat, "mad_sat(x, y, z)", saturating_mad(type, x, y, z))                                                    \
    ROW(rotate, "rotate(x, y)", rotated(type, x, y))                                                                   \
    ROW(bitselect, "bitselect(x, y, z)", (x & ~z) | (y & z))

#define UNUSED __attribute__((unused))
#define DEFINE_REFERENCE(name, source, exact)                                                                          \
    static __int128 exact_##name(UNUSED const struct scalar_type *type, __int128 x, UNUSED __int128 y,                 \
                                 UNUSED __int128 z)                                                                    \
    {                                                                                                                  \
        return exact;                                                                                                  \
    }
FUNCTIONS(DEFINE_REFERENCE)

#define TABLE_ROW(name, source, exact) {"to_T(" source ")", exact_##name},
static const struct function {
    const char *source;
    __int128 (*exact)(const struct scalar_type *type, __int128 x, __int128 y, __int128 z);
} functions[] = {FUNCTIONS(TABLE_ROW)};

static long double random_value(const struct scalar_type *type)
{
    __int128 power = (__int128)1 << random_bits() % (type->bits + 1);
    switch (random_bits() % 4) {
    case 0: return wrap_to(type, power + random_up_to(1));
    case 1: return wrap_to(type, (__int128)highest(type) + random_up_to(2));
    case 2: return wrap_to(type, (int64_t)random_bits() % power);
    default: return wrap_to(type, random_bits());
    }
}

static void check_functions(struct fixture *cl, const struct scalar_type *type, int width)
{
    struct batch *batch = start_batch(cl, type, width);
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        for (int which = X; which <= Z; which++)
            set_operand(batch, which, i, random_value(type));
    for (size_t row = 0; row < COUNT_OF(functions); row++)
        add_expression(batch, type, functions[row].source);
    run_batch(cl, batch);

    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        __int128 x = operand(batch, X, i), y = operand(batch, Y, i), z = operand(batch, Z, i);
        for (size_t row = 0; row < COUNT_OF(functions); row++) {
            long double actual = from_carrier(type, batch->results[row][i]);
            long double expected = wrap_to(type, functions[row].exact(type, x, y, z));
            if (actual != expected) {
                report_sample(batch, functions[row].source, i, actual, expected);
                fail();
            }
        }
    }
}

/* Narrow scalars are promoted to int, and their vectors are not. */
TEST(integer_functions_are_exact)
{
    for (int type = CHAR; type <= ULONG; type++) {
        check_functions(cl, &scalar_types[type], 1);
        check_functions(cl, &scalar_types[type], 3);
    }
}

TEST(functions_of_mixed_types)
{
    const char *source = "kernel void k(global long *p, int one) {\n"
                         "    *p++ = upsample((char)(-2 * one), (uchar)0x81);\n"
                         "    *p++ = upsample((int2)(0, -one), (uint2)(0, 0x80000000)).y;\n"
                         "    *p++ = mul24(-3000 * one, 4000);\n"
                         "    *p++ = mad24(0xffffffu * one, 0x100u, 5u);\n"
                         "    *p++ = select(5, 6, one);\n"
                         "    *p++ = select((int2)5, (int2)6, (uint2)(one, 0x80000000)).x;\n"
                         "    *p++ = select((float2)5, (float2)6, (uint2)(one, 0x80000000)).y;\n"
                         "    *p++ = any((char3)(one, 2, -3));\n"
                         "    *p++ = any((short)one);\n"
                         "    *p++ = all((long16)(-one));\n"
                         "    *p++ = all((int4)(-1, -1, -1, one));\n"
                         "    *p++ = isequal((double2)one, (double2)1).y;\n"
                         "    *p++ = isnotequal(nan((uint)one), 1.0f);\n"
                         "}";
    cl_long results[13];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(results), VALUE(1));
    ASSERT_ELEMENTS(results, -383, -0x80000000LL, -12000000, 0xffffff05, 6, 5, 6, 1, 0, 1, 0, -1, 1);
}

TEST(products_of_24_bits_wrap)
{
    const char *source = "kernel void k(global int *p, int x) {"
                         "    x &= 0x7fffff;"
                         "    p[0] = mul24(x, x) < 0; p[1] = mad24(x, x, 1) < 0; p[2] = mul24(x, 1024) / 1024;"
                         "}";
    cl_int results[3];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(results), VALUE(0x7fffff));
    ASSERT_ELEMENTS(results, 1, 1, -1);
}
