/* Indices that are contiguous except at an edge, which the packet must notice. */
#include "compare.h"

#include <limits.h>

/* clang-format off */
ITEM(edges,
    int clamped = x - 3 < 0 ? 0 : x - 3 > n - 1 ? n - 1 : x - 3;
    int wrapped = x + 9 >= n ? x + 9 - n : x + 9;
    out[x] = in[clamped] + 2 * in[wrapped] + 3 * in[x % n] + 4 * in[x / n] + 5 * in[(x + 5) & 63] +
             6 * in[(x + 7) >> 6] + 7 * in[(unsigned char)(x + 200)] + 8 * in[128 + (signed char)(x + 100)] +
             9 * in[1000 - x] + 10 * in[3 * x] + 11 * in[x ^ n] + 12 * in[x ^ 5];)

ITEM(idle_first_lane,
    uint before = (uint)x - 1;
    if (in[x] & 1 || x == 0)
        return;
    out[before] = in[before];)

ITEM(stencil,
    if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1)
        return;
    int sum = 0;
    for (int k = 0; k < n / 8; k++)
        sum += in[(y - 1) * n + k] * in[k * n + x + 1];
    out[y * n + x] += sum + 1;)

ITEM(rows_first, out[x * n + y] = in[x * n + y] + x;)
/* clang-format on */

TEST_AT_EACH_LEVEL(indices_meet_edges_inside_a_packet)
{
    COMPARE(edges, GLOBAL(301), 75);
}

TEST(a_narrow_index_wraps_without_optimisation)
{
    const char *source = "kernel void k(global int *p) { int x = get_global_id(0); p[128 + (char)(x + 125)] = x + 1; }";
    cl_int data[512];
    LAUNCH(cl, build_kernel(cl, source, "-cl-opt-disable"), GLOBAL(5), OUT(data));
    ASSERT_ELEMENTS(data, 4, 5, 0);
    assert_int_equal(data[255], 3);
}

TEST_AT_WIDTHS(an_idle_lane_may_wrap_round, 0, 4)
{
    COMPARE(idle_first_lane, GLOBAL(100), 0);
}

/* The kernel adds to its output, so a packet that ran twice would show. */
TEST_AT_EACH_LEVEL(packets_that_bail_run_once)
{
    COMPARE(stencil, GLOBAL(64, 63), 59);
}

TEST(lanes_may_run_along_the_second_dimension)
{
    COMPARE(rows_first, RANGE(.global = {37, 45}, .offset = {2, 3}), 50);
}

TEST_AT_WIDTHS(bad_divisors_spare_the_other_lanes, 1, 8)
{
    const char *source = "kernel void k(global int *p, global long *q) { size_t i = get_global_id(0);"
                         "p[i] = INT_MIN / p[i] + INT_MIN % p[i]; if (q[i]) q[i] = LONG_MIN / q[i]; }";
    cl_int narrow[] = {2, 4, 8, 0, -1};
    cl_long wide[] = {2, 0, 8, 0, -1};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(5), IN_OUT(narrow), IN_OUT(wide));
    ASSERT_ELEMENTS(narrow, INT_MIN / 2, INT_MIN / 4, INT_MIN / 8);
    ASSERT_ELEMENTS(wide, INT64_MIN / 2, 0, INT64_MIN / 8, 0);
}

TEST(a_pointer_from_an_earlier_launch_may_alias_an_argument)
{
    const char *source =
        "kernel void keep(global int *p, global ulong *note) { *note = (ulong)p; }"
        "kernel void use(global int *p, global ulong *note) { *p = 1; *(global int *)*note = 2; p[1] = *p; }";
    cl_program program = build_program(cl, source, "");
    cl_int data[2];
    cl_mem buffer = create_buffer(cl, NULL, sizeof data), note = create_buffer(cl, NULL, sizeof(cl_ulong));
    LAUNCH(cl, create_kernel(cl, program, "keep"), GLOBAL(1), VALUE(buffer), VALUE(note));
    LAUNCH(cl, create_kernel(cl, program, "use"), GLOBAL(1), VALUE(buffer), VALUE(note));
    read_buffer(cl, buffer, data, sizeof data);
    ASSERT_ELEMENTS(data, 2, 2);
}

/* Each packet reads one masked vector of about 400 elements. */
TEST_AT_EACH_LEVEL_AND_WIDTHS(long_masked_loads_compile, 32)
{
    const char *source = "kernel void k(global const float4 *in, global float *out) { size_t i = get_global_id(0);"
                         "if (i % 5 != 1) { float4 v = in[3 * i]; out[i] = v.x + v.y + v.z + v.w; } }";
    enum { ITEMS = 45 };
    cl_float in[ITEMS][12] = {0}, actual[ITEMS], expected[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++) {
        in[i][i % 4] = (float)i;
        expected[i] = i % 5 != 1 ? (float)i : 0;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(actual));
    ASSERT_ARRAYS_EQUAL(actual, expected, ITEMS);
}

/* A butterfly's packets are aligned only when the offset is. */
TEST_AT_EACH_LEVEL(a_butterfly_swaps_pairs_at_any_offset)
{
    const char *source = "kernel void k(global int *p, int gap) { int i = get_global_id(0), other = i ^ gap;"
                         "if (other > i) { int mine = p[i]; p[i] = p[other]; p[other] = mine; } }";
    cl_kernel kernel = build_kernel(cl, source, "");
    for (int gap = 1; gap < 128; gap = gap * 2 + 1) {
        for (int offset = 0; offset < 6; offset += 5) {
            int data[256], expected[256];
            for (int i = 0; i < 256; i++) {
                data[i] = i;
                expected[i] = i >= offset && (i ^ gap) >= offset ? i ^ gap : i;
            }
            LAUNCH(cl, kernel, RANGE(.global = {256 - (size_t)offset}, .offset = {(size_t)offset}), IN_OUT(data),
                   VALUE(gap));
            ASSERT_ARRAYS_EQUAL(data, expected, 256);
        }
    }
}

/* Each pair of patterns, so that a copy's two layouts are the same in some and differ in others. */
TEST_AT_EACH_LEVEL_AND_WIDTHS(vectors_are_copied_between_any_patterns, 4, 16)
{
    enum { ITEMS = 45, PATTERNS = 4, SLOTS = 3 * ITEMS };
    const char *source =
        "#define AT(p) (p == 0 ? i : p == 1 ? 44 - i : p == 2 ? 3 * i : i * 7 % 45)\n"
        "kernel void k(global const int4 *in, global int4 *out) { int i = get_global_id(0); if (i == 20) return;\n"
        "#pragma unroll\n"
        "for (int p = 0; p < 16; p++) out[p * 135 + AT(p % 4)] = in[p + AT(p / 4)]; }";
    static cl_int in[SLOTS + PATTERNS * PATTERNS][4], actual[PATTERNS * PATTERNS][SLOTS][4],
        expected[PATTERNS * PATTERNS][SLOTS][4];
    for (unsigned i = 0; i < 4 * COUNT_OF(in); i++)
        in[i / 4][i % 4] = (int)i + 1;
    for (int i = 0; i < ITEMS; i++) {
        const int at[PATTERNS] = {i, ITEMS - 1 - i, 3 * i, i * 7 % ITEMS};
        for (int p = 0; i != 20 && p < PATTERNS * PATTERNS; p++)
            for (int part = 0; part < 4; part++)
                expected[p][at[p % PATTERNS]][part] = in[p + at[p / PATTERNS]][part];
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(actual));
    assert_memory_equal(actual, expected, sizeof actual);
}
