/* Loops that the compiler makes or reshapes for a GPU. */
#include "support/harness.h"

TEST(large_structs_are_copied_and_cleared_whole)
{
    const char *source = "typedef struct { short v[101]; } Odd; typedef struct { int4 v[40]; } Wide;"
                         "kernel void k(global Odd *odd, global Wide *wide, int n) {"
                         "  odd[1] = odd[0]; wide[1] = wide[0];"
                         "  Wide own = {0}; own.v[n].y = 5; wide[0] = own; }";
    cl_short odd[3][101] = {0};
    cl_int wide[3][160] = {0};
    for (int i = 0; i < 160; i++)
        wide[0][i] = odd[0][i % 101] = (cl_short)(i + 1);
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(odd), IN_OUT(wide), VALUE(39));
    ASSERT_ARRAYS_EQUAL(odd[1], odd[0], 101);
    for (int i = 0; i < 160; i++)
        assert_true(wide[0][i] == (i == 157 ? 5 : 0) && wide[1][i] == i + 1 && !wide[2][i] && !odd[2][i % 101]);
}

TEST(a_loop_that_strides_by_the_range_runs_each_round_once)
{
    enum { ITEMS = 37, MOST = 40 * ITEMS };
    const char *source = "kernel void k(global const uint *in, global uint *out, global uint *hashes, int n) {"
                         "  uint hash = 1, last = 0;"
                         "  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {"
                         "    out[i] += last; last = hash; hash = 31 * hash + in[i]; }"
                         "  hashes[get_global_id(0)] = hash; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    cl_uint in[MOST];
    for (cl_uint i = 0; i < MOST; i++)
        in[i] = i * i;
    for (cl_int n = MOST; n > 0; n -= 3 * ITEMS + 5) {
        cl_uint out[MOST], hashes[ITEMS], expected[MOST] = {0};
        LAUNCH(cl, kernel, GLOBAL(ITEMS), IN_BYTES(in, (size_t)n * sizeof *in), OUT(out), OUT(hashes), VALUE(n));
        for (int item = 0; item < ITEMS; item++) {
            cl_uint hash = 1, last = 0;
            for (int i = item; i < n; i += ITEMS) {
                expected[i] = last;
                last = hash;
                hash = 31 * hash + in[i];
            }
            assert_int_equal(hashes[item], hash);
        }
        ASSERT_ARRAYS_EQUAL(out, expected, MOST);
    }
}

TEST(a_loop_may_compute_addresses_that_it_never_loads)
{
    const char *source = "kernel void k(global const int *in, global int *out, long step, int rounds, int wanted) {"
                         "  int sum = 0;"
                         "  for (int i = 0; i < rounds; i++) if (i * i == wanted) sum += in[(i - 3) * step];"
                         "  *out = sum; }";
    cl_int in = 7, out;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(in), OUT(out), VALUE((cl_long)1 << 39), VALUE(999),
           VALUE(9));
    assert_int_equal(out, 7);
}

/* On a GPU, the last two work-items run in a loop over a thread's turns. */
TEST_AT_WIDTHS(addresses_for_rounds_that_never_come_change_no_other_value, 4)
{
    const char *source = "kernel void k(global int *out, global const int *in, int n) {"
                         "  int i = get_global_id(0); out[i] = in[i ^ 3] + (int)((i + n) * 1.5f); }";
    cl_int out[10], in[12] = {[11] = 100};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(10), OUT(out), IN(in), VALUE(10));
    ASSERT_ELEMENTS(out, 15, 16, 18, 19, 21, 22, 24, 25, 127, 28);
}
