/* Ranges large enough that a GPU's thread takes several work-items, with sizes that leave edges. */
#include "support/harness.h"

#include <string.h>

enum { COLUMNS = 1200, ROWS = 1003, COUNT = COLUMNS * ROWS };

static cl_uchar *varied_bytes(struct fixture *cl, size_t count)
{
    cl_uchar *bytes = allocate(cl, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (cl_uchar)(i * 2654435761u >> 13);
    return bytes;
}

GPU_TEST(swapped_axes_and_joined_bytes_stop_at_the_edges)
{
    cl_kernel kernel = build_kernel(cl,
                                    "kernel void k(global const uchar *from, global uchar *to, int pitch)"
                                    "{ int i = get_global_id(0) * pitch + get_global_id(1); to[i] = from[i] / 2 + 1; }",
                                    "");
    cl_uchar *from = varied_bytes(cl, COUNT), *to = allocate(cl, COUNT), *expected = allocate(cl, COUNT);
    /* The last pitch is not a multiple of 16. */
    static const struct {
        size_t first, columns, pitch;
    } cases[] = {{0, COLUMNS - 5, COLUMNS}, {3, COLUMNS - 9, COLUMNS}, {0, COLUMNS - 7, COLUMNS - 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memset(expected, 0, COUNT);
        for (size_t row = 0; row < ROWS; row++)
            for (size_t at = row * cases[i].pitch + cases[i].first, n = 0; n < cases[i].columns; n++, at++)
                expected[at] = from[at] / 2 + 1;
        LAUNCH(cl, kernel, RANGE(.global = {ROWS, cases[i].columns}, .offset = {0, cases[i].first}),
               IN_BYTES(from, COUNT), OUT_BYTES(to, COUNT), VALUE((cl_int)cases[i].pitch));
        ASSERT_ARRAYS_EQUAL(to, expected, COUNT);
    }
}

GPU_TEST(rows_that_share_loads_part_at_a_border)
{
    const char *source = "kernel void k(global const uchar *u, global int *out, int columns, int rows) {"
                         "  int x = get_global_id(0), y = get_global_id(1), i = y * columns + x;"
                         "  if (x == 0 || y == 0 || x == columns - 1 || y == rows - 1) return;"
                         "  out[i] = u[i - 1] + 2 * u[i + 1] + 3 * u[i - columns] + 5 * u[i + columns] + 7 * u[i]; }";
    cl_uchar *u = varied_bytes(cl, COUNT);
    cl_int *out = allocate(cl, COUNT * sizeof *out), *expected = allocate(cl, COUNT * sizeof *out);
    for (int y = 1; y < ROWS - 1; y++)
        for (int x = 1, i = y * COLUMNS + 1; x < COLUMNS - 1; x++, i++)
            expected[i] = u[i - 1] + 2 * u[i + 1] + 3 * u[i - COLUMNS] + 5 * u[i + COLUMNS] + 7 * u[i];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(COLUMNS, ROWS), IN_BYTES(u, COUNT),
           OUT_BYTES(out, COUNT * sizeof *out), VALUE(COLUMNS), VALUE(ROWS));
    ASSERT_ARRAYS_EQUAL(out, expected, COUNT);
}

GPU_TEST(a_loop_shares_loads_along_both_axes)
{
    enum { DEPTH = 7 };
    const char *source =
        "kernel void k(global const uchar *a, global const uchar *b, global int *c, int n, int depth) {"
        "  int x = get_global_id(0), y = get_global_id(1), sum = 0;"
        "  for (int k = 0; k < depth; k++) sum += a[y * depth + k] * b[k * n + x];"
        "  c[y * n + x] = sum; }";
    cl_uchar *bytes = varied_bytes(cl, COUNT);
    cl_int *c = allocate(cl, COUNT * sizeof *c), *expected = allocate(cl, COUNT * sizeof *c);
    for (int i = 0; i < COUNT; i++)
        for (int k = 0; k < DEPTH && i % COLUMNS < COLUMNS - 2; k++)
            expected[i] += bytes[i / COLUMNS * DEPTH + k] * bytes[k * COLUMNS + i % COLUMNS];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(COLUMNS - 2, ROWS), IN_BYTES(bytes, COUNT), IN_BYTES(bytes, COUNT),
           OUT_BYTES(c, COUNT * sizeof *c), VALUE(COLUMNS), VALUE(DEPTH));
    ASSERT_ARRAYS_EQUAL(c, expected, COUNT);
}

GPU_TEST(a_threads_items_take_turns_between_barriers)
{
    enum { GROUP = 256, GROUPS = COUNT / GROUP };
    const char *source = "kernel void k(global const uchar *in, global int *most) {"
                         "  local int part[256]; uint self = get_local_id(0);"
                         "  part[self] = in[get_global_id(0)] * 256 + self;"
                         "  for (uint step = 128; step; step /= 2) {"
                         "    barrier(CLK_LOCAL_MEM_FENCE);"
                         "    if (self < step && part[self + step] > part[self]) part[self] = part[self + step]; }"
                         "  if (self == 0) most[get_group_id(0)] = part[0]; }";
    cl_uchar *in = varied_bytes(cl, COUNT);
    cl_int most[GROUPS], expected[GROUPS] = {0};
    for (int i = 0; i < GROUPS * GROUP; i++)
        if (in[i] * GROUP + i % GROUP > expected[i / GROUP])
            expected[i / GROUP] = in[i] * GROUP + i % GROUP;
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {(size_t)GROUPS * GROUP}, .local = {GROUP}),
           IN_BYTES(in, COUNT), OUT(most));
    ASSERT_ARRAYS_EQUAL(most, expected, GROUPS);
}

/* No count of groups is a multiple of those in a block. */
GPU_TEST(groups_that_share_a_block_keep_their_own_memory_and_barriers)
{
    const char *source = "kernel void k(global const uchar *in, global int *out, local int *turned) {"
                         "  local int own[64]; int self = get_local_id(0), size = get_local_size(0);"
                         "  int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);"
                         "  own[self] = in[group * size + self];"
                         "  for (int round = 0; round <= group % 3; round++) {"
                         "    barrier(CLK_LOCAL_MEM_FENCE); turned[self] = own[(self + 1) % size] + 1;"
                         "    barrier(CLK_LOCAL_MEM_FENCE); own[self] = turned[self]; }"
                         "  out[group * size + self] = own[self]; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    static const struct {
        size_t size, across, down;
    } cases[] = {{1, 70001, 1}, {4, 3001, 1}, {8, 3, 50001}, {32, 37001, 1}, {64, 1, 18001}, {24, 50001, 1}};
    cl_uchar *in = varied_bytes(cl, COUNT);
    cl_int *out = allocate(cl, COUNT * sizeof *out), *expected = allocate(cl, COUNT * sizeof *out);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t size = cases[i].size, count = size * cases[i].across * cases[i].down;
        memset(expected, 0, COUNT * sizeof *expected);
        for (size_t at = 0; at < count; at++) {
            size_t rounds = at / size % 3 + 1;
            expected[at] = in[at - at % size + (at + rounds) % size] + (cl_int)rounds;
        }
        LAUNCH(cl, kernel, RANGE(.global = {size * cases[i].across, cases[i].down}, .local = {size, 1}),
               IN_BYTES(in, COUNT), OUT_BYTES(out, COUNT * sizeof *out), LOCAL_BYTES(size * sizeof(cl_int)));
        ASSERT_ARRAYS_EQUAL(out, expected, COUNT);
    }
}

GPU_TEST(groups_of_any_size_share_a_block_if_they_have_no_barrier)
{
    enum { GROUP = 6, GROUPS = COUNT / GROUP - 1 };
    const char *source = "kernel void k(global int *out) { out[get_global_id(0) - get_global_offset(0)] ="
                         "  get_group_id(0) * 8 + get_local_id(0) + get_num_groups(0); }";
    cl_int *out = allocate(cl, COUNT * sizeof *out), *expected = allocate(cl, COUNT * sizeof *out);
    for (int i = 0; i < GROUPS * GROUP; i++)
        expected[i] = i / GROUP * 8 + i % GROUP + GROUPS;
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {(size_t)GROUPS * GROUP}, .local = {GROUP}, .offset = {5}),
           OUT_BYTES(out, COUNT * sizeof *out));
    ASSERT_ARRAYS_EQUAL(out, expected, COUNT);
}
