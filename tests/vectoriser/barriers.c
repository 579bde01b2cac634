#include "support/harness.h"

TEST_AT_WIDTHS(values_of_each_kind_cross_a_barrier, 0, 1, 4)
{
    enum { SIZE = 21, ROUNDS = 5 };
    const char *source = "kernel void k(global int *out, int rounds) {"
                         "  local int ring[21]; int l = get_local_id(0), own = out[l], notes[8], shared = 1;"
                         "  for (int i = 0; i < rounds; i++, shared *= 3) {"
                         "    ring[l] = own; notes[i] = own; barrier(CLK_LOCAL_MEM_FENCE);"
                         "    own += ring[(l + 1) % 21] + ring[2] + shared; barrier(CLK_LOCAL_MEM_FENCE); }"
                         "  out[l] = own + notes[l % rounds]; }";
    cl_int data[SIZE], expected[SIZE], notes[ROUNDS][SIZE];
    for (int i = 0; i < SIZE; i++)
        data[i] = expected[i] = i * i;
    for (int round = 0, shared = 1; round < ROUNDS; round++, shared *= 3) {
        memcpy(notes[round], expected, sizeof expected);
        for (int i = 0; i < SIZE; i++)
            expected[i] += notes[round][(i + 1) % SIZE] + notes[round][2] + shared;
    }
    for (int i = 0; i < SIZE; i++)
        expected[i] += notes[i % ROUNDS][i];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {SIZE}, .local = {SIZE}), IN_OUT(data), VALUE(ROUNDS));
    ASSERT_ARRAYS_EQUAL(data, expected, SIZE);
}

/* OpenCL forbids this, but programs written for GPUs do it. */
TEST_AT_WIDTHS(work_items_may_return_before_a_barrier, 1, 8)
{
    const char *source =
        "kernel void k(global int *out, int n) { local int seen[64]; int l = get_local_id(0);"
        "if (l >= n) return; seen[l] = l; barrier(CLK_LOCAL_MEM_FENCE); out[l] += 1 + seen[n - 1 - l]; }";
    cl_int data[64];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {64}, .local = {64}), OUT(data), VALUE(19));
    for (int i = 0; i < 64; i++)
        assert_int_equal(data[i], i < 19 ? 19 - i : 0);
}

/* The masked store reads and rewrites its idle lanes, which belong to the next row. */
TEST_AT_EACH_LEVEL(rows_that_run_together_keep_each_others_stores)
{
    const char *source = "kernel void k(global int *out) { local int tile[8][5], count;"
                         "int x = get_local_id(0), y = get_local_id(1); count = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                         "if (x < 5) tile[y][x] = y * 5 + x; atomic_inc(&count); barrier(CLK_LOCAL_MEM_FENCE);"
                         "out[y * 16 + x] = tile[7 - y][x % 5] + count; }";
    cl_int data[8][16];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {16, 8}, .local = {16, 8}), OUT(data));
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 16; x++)
            assert_int_equal(data[y][x], (7 - y) * 5 + x % 5 + 128);
}

TEST(restrict_does_not_move_an_access_across_a_barrier)
{
    const char *source =
        "kernel void k(global int *restrict p, global int *restrict out) { int l = get_local_id(0);"
        "p[l] = 1; barrier(CLK_GLOBAL_MEM_FENCE); p[63 - l] = l; barrier(CLK_GLOBAL_MEM_FENCE); out[l] = p[l]; }";
    cl_int scratch[64], data[64];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {64}, .local = {64}), OUT(scratch), OUT(data));
    for (int i = 0; i < 64; i++)
        assert_int_equal(data[i], 63 - i);
}

TEST_AT_WIDTHS(a_private_array_keeps_its_alignment_across_a_barrier, 0, 1)
{
    const char *source = "kernel void k(global ulong *out) { int array[4] __attribute__((aligned(4096)));"
                         "barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = (ulong)array; }";
    cl_ulong addresses[40];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {40}, .local = {40}), OUT(addresses));
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        assert_int_equal(addresses[i] % 4096, 0);
}

/* A group's 60 MB would be 4 GB on each thread if every work-item were allowed a whole packet's worth. */
CPU_TEST_AT_WIDTHS(uneven_groups_ask_only_for_the_stack_that_they_need, 64)
{
    const char *source = "kernel void k(global int *p) { int x = get_global_id(0), array[60000];"
                         "array[p[x]] = x; barrier(CLK_GLOBAL_MEM_FENCE); p[x] = array[p[x]]; }";
    cl_int data[4000];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL2.0"), RANGE(.global = {COUNT_OF(data)}, .local = {256}), OUT(data));
    for (size_t i = 0; i < COUNT_OF(data); i++)
        assert_int_equal(data[i], i);
}

/* The struct's copy moves into the saved state, which the unwidened function had never touched. */
TEST_AT_WIDTHS(a_struct_argument_is_copied_into_saved_state, 1, 8)
{
    const char *source =
        "struct six { int values[6]; };"
        "kernel void k(global int *out, struct six six, int pick, local int *tile) {"
        "int l = get_local_id(0); tile[19 - l] = six.values[pick]; barrier(CLK_LOCAL_MEM_FENCE); out[l] = tile[l]; }";
    struct {
        cl_int values[6];
    } six = {{11, 12, 13, 14, 15, 16}};
    cl_int data[20];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {20}, .local = {20}), OUT(data),
           ((struct test_argument){.size = sizeof six, .value = &six}), VALUE(4), LOCAL_BYTES(sizeof data));
    for (int i = 0; i < 20; i++)
        assert_int_equal(data[i], 15);
}
