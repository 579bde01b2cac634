/* Quotients by a divisor that all lanes share come from a reciprocal, which is least safe next to its multiples. */
#include "support/harness.h"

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
