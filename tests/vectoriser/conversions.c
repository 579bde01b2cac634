/* OpenCL leaves open what a real out of range converts to, but it must be a value. */
#include "support/harness.h"

#include <math.h>

TEST_AT_EACH_LEVEL_AND_WIDTHS(a_real_out_of_range_becomes_a_value_of_its_type, 0, 1)
{
    enum { ITEMS = 64 };
    const char *source = "kernel void k(global const float *in, global int4 *out) { int i = get_global_id(0);"
                         "  out[i] = (int4)((uchar)in[i], (char)in[i], (ushort)in[i], (short)in[i]); }";
    const cl_float wild[] = {INFINITY, -INFINITY, NAN, 300, -300, 70000, -70000, 3e9F};
    cl_float in[ITEMS];
    cl_int out[ITEMS][4];
    for (size_t i = 0; i < ITEMS; i++)
        in[i] = wild[i % COUNT_OF(wild)];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(out));
    for (size_t i = 0; i < ITEMS; i++)
        ASSERT_ELEMENTS(out[i], (cl_uchar)out[i][0], (cl_char)out[i][1], (cl_ushort)out[i][2], (cl_short)out[i][3]);
}
