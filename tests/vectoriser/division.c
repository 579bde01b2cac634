/* Quotients come from a reciprocal, which is least safe next to the divisor's multiples. */
#include "vectoriser/mechanism.h"

enum { ITEMS = 6000 };

static const cl_uint divisors[] = {1,     2,     3,        7,          49,         255,        641,        32767,
                                   65521, 65535, 16777259, 1000000007, 0x7fffffff, 0x80000000, 0xfffffff9, 0xffffffff};

/* One below, at and one above multiples, from the top of the range down and from zero up. */
static cl_uint dividend(cl_uint item, cl_uint divisor, cl_uint top)
{
    cl_uint multiple = item % 2 ? item / 6 : top / divisor - item / 6;
    return multiple * divisor + item / 2 % 3 - 1;
}

TEST_AT_EACH_LEVEL(words_are_divided_exactly)
{
    const char *source =
        "kernel void k(global const uint *in, global uint4 *out, uint d) { uint n = in[get_global_id(0)];"
        "out[get_global_id(0)] = (uint4)(n / d, n % d, (int)(n ^ 1U << 31) / (int)d, (int)n % (int)d); }";
    cl_kernel kernel = build_kernel(cl, source, "");
    static cl_uint in[ITEMS], out[ITEMS][4];
    for (size_t which = 0; which < COUNT_OF(divisors); which++) {
        cl_uint d = divisors[which];
        for (cl_uint i = 0; i < ITEMS; i++)
            in[i] = dividend(i, d, i % 12 < 6 ? CL_UINT_MAX : CL_INT_MAX);
        LAUNCH(cl, kernel, GLOBAL(ITEMS), IN(in), OUT(out), VALUE(d));
        for (cl_uint i = 0; i < ITEMS; i++) {
            cl_long quotient = (cl_long)(cl_int)(in[i] ^ 1U << 31) / (cl_int)d;
            ASSERT_ELEMENTS(out[i], in[i] / d, in[i] % d, (cl_uint)quotient,
                            (cl_uint)((cl_long)(cl_int)in[i] % (cl_int)d));
        }
    }
}

TEST_AT_EACH_LEVEL(every_short_is_divided_exactly)
{
    const char *source = "kernel void k(global const ushort *in, global ushort *out, ushort d) {"
                         "out[get_global_id(0)] = in[get_global_id(0)] / d; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    static cl_ushort in[CL_USHRT_MAX + 1], actual[CL_USHRT_MAX + 1], expected[CL_USHRT_MAX + 1];
    for (cl_uint d = 1; d <= CL_USHRT_MAX; d += 1 + d / 8) {
        for (cl_uint i = 0; i <= CL_USHRT_MAX; i++) {
            in[i] = (cl_ushort)i;
            expected[i] = (cl_ushort)(i / d);
        }
        LAUNCH(cl, kernel, GLOBAL(COUNT_OF(in)), IN(in), OUT(actual), VALUE((cl_ushort)d));
        ASSERT_ARRAYS_EQUAL(actual, expected, COUNT_OF(in));
    }
}

static const cl_ulong long_divisors[] = {1,
                                         3,
                                         10,
                                         0xffffffff,
                                         0x100000001,
                                         1000000000000037,
                                         0x1fffffffffffff,
                                         0x20000000000001,
                                         0x7fffffffffffffff,
                                         0x8000000000000000,
                                         0x8000000000000001,
                                         0xfffffffffffffffd};

static cl_ulong long_dividend(cl_ulong item, cl_ulong divisor)
{
    cl_ulong most = CL_ULONG_MAX / divisor, shift = item / 6 % 64;
    cl_ulong multiple = item % 2 ? most >> shift : (item * 0x9e3779b97f4a7c15 >> shift) % most + 1;
    return multiple * divisor + item / 2 % 3 - 1;
}

MECHANISM(longs_are_divided_exactly, "long integers are divided as doubles")
{
    const char *source =
        "kernel void k(global const ulong *in, global const ulong *each, global ulong8 *out, ulong d) {"
        "    ulong n = in[get_global_id(0)], own = each[get_global_id(0)];"
        "    out[get_global_id(0)] = (ulong8)(n / d, n % d, (long)n / (long)d, (long)n % (long)d,"
        "                                     n / own, (long)n % (long)own, n % 1000000007, (long)n / -77); }";
    cl_kernel kernel = build_kernel(cl, source, "");
    static cl_ulong in[ITEMS], each[ITEMS], out[ITEMS][8];
    for (size_t which = 0; which < COUNT_OF(long_divisors); which++) {
        cl_ulong d = long_divisors[which];
        for (cl_ulong i = 0; i < ITEMS; i++) {
            each[i] = long_divisors[(i / 384 + which) % COUNT_OF(long_divisors)];
            in[i] = long_dividend(i, i < ITEMS / 2 ? d : each[i]);
        }
        LAUNCH(cl, kernel, GLOBAL(ITEMS), IN(in), IN(each), OUT(out), VALUE(d));
        for (size_t i = 0; i < ITEMS; i++) {
            cl_long n = (cl_long)in[i];
            ASSERT_ELEMENTS(out[i], in[i] / d, in[i] % d, (cl_ulong)(n / (cl_long)d), (cl_ulong)(n % (cl_long)d),
                            in[i] / each[i], (cl_ulong)(n % (cl_long)each[i]), in[i] % 1000000007, (cl_ulong)(n / -77));
        }
    }
}
