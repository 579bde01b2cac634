/* Kernels for which the compiler chooses no packets, or less usual ones. */
#include "abi/cpu_image.h"
#include "abi/launch.h"
#include "device/cpu/observers.h"
#include "support/process.h"
#include "support/settings.h"
#include "vectoriser/compare.h"

#include <math.h>

ITEM(ragged_rows, int sum = 0; for (int k = x * 8; k < x * 8 + in[x] % 9; k++) sum += in[in[k]]; out[x] = sum;)

TEST(ragged_rows_are_walked_whole)
{
    COMPARE(ragged_rows, GLOBAL(301), 0);
}

ITEM(mirrored, int left = x - 2, right = x + 2; left = left < 0 ? -left : left;
     right = right >= n ? 2 * n - 2 - right : right; out[y * n + x] = in[y * n + left] - 3 * in[y * n + right];)

TEST_AT_EACH_LEVEL(a_mirrored_index_turns_at_the_border)
{
    COMPARE(mirrored, GLOBAL(128, 3), 128);
    COMPARE(mirrored, GLOBAL(101, 3), 101);
}

TEST_AT_EACH_LEVEL(items_with_long_vectors_run_in_step_and_part)
{
    enum { ITEMS = 203, LAST = 198, LENGTH = 16, ROUNDS = 40 };
    const char *source = "uint16 mix_up(uint16 v, size_t unused) { return (v ^ v >> 7) * 2654435761u + 1; }"
                         "kernel void k(global uint16 *p, global int *found, int last, int rounds) {"
                         "  int i = get_global_id(0); if (i > last) return;"
                         "  uint16 a = p[i], b = ~a, c = a + 1, d = a + 2;"
                         "  for (int round = 0; round < rounds; round++) {"
                         "    a = mix_up(a + d, get_local_id(0)); b = mix_up(a + b, 0);"
                         "    c = mix_up(b + c, 0); d = mix_up(c + d, 0);"
                         "    if (d.s3 % 16 == 0) found[i] += round; }"
                         "  p[i] = a ^ b ^ c ^ d; }";
    cl_uint data[ITEMS * LENGTH], expected[ITEMS * LENGTH];
    cl_int found[ITEMS], expected_found[ITEMS] = {0};
    for (uint i = 0; i < ITEMS * LENGTH; i++) {
        uint v[] = {i, ~i, i + 1, i + 2};
        for (int step = 0; i / LENGTH <= LAST && step < 4 * ROUNDS; step++) {
            uint sum = v[step % 4] + v[(step + 3) % 4];
            v[step % 4] = (sum ^ sum >> 7) * 2654435761U + 1;
            expected_found[i / LENGTH] += i % LENGTH == 3 && step % 4 == 3 && v[3] % 16 == 0 ? step / 4 : 0;
        }
        data[i] = i;
        expected[i] = i / LENGTH <= LAST ? v[0] ^ v[1] ^ v[2] ^ v[3] : i;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {1}), IN_OUT(data), OUT(found),
           VALUE(LAST), VALUE(ROUNDS));
    ASSERT_ARRAYS_EQUAL(data, expected, COUNT_OF(data));
    ASSERT_ARRAYS_EQUAL(found, expected_found, ITEMS);
}

/* The tests become one comparison of vectors, which must leave out the last component, and see that NaN is unordered.
 * The sum must keep its order. */
TEST_AT_EACH_LEVEL(components_of_long_vectors_are_tested_together)
{
    enum { ITEMS = 200, LENGTH = 16 };
    const char *source =
        "#define EACH(f, op) (f(0) op f(1) op f(2) op f(3) op f(4) op f(5) op f(6) op f(7) op f(8) \\\n"
        "  op f(9) op f(a) op f(b) op f(c) op f(d) op f(e))\n"
        "#define IS_BIG(i) v.s##i > 1e6f\n#define IS_NOT_BIG(i) v.s##i <= 1e6f\n#define OF(i) v.s##i\n"
        "__attribute__((noinline)) float16 raise(float16 v) {"
        "  for (int i = 0; i < 20; i++) v += 0.5f; return v; }"
        "kernel void k(global const float16 *in, global int *tests, global float *sums) {"
        "  int i = get_global_id(0); float16 v = raise(in[i]);"
        "  tests[i] = EACH(IS_BIG, ||) + 2 * EACH(IS_NOT_BIG, &&); sums[i] = EACH(OF, +); }";
    cl_float in[ITEMS * LENGTH], sums[ITEMS], expected_sums[ITEMS] = {0};
    cl_int tests[ITEMS], expected_tests[ITEMS];
    for (int item = 0; item < ITEMS; item++) {
        int odd_one = item % (LENGTH + 1), is_big = item % 3 != 0;
        cl_float odd_value = is_big ? 1e8F : NAN;
        expected_tests[item] = odd_one >= LENGTH - 1 ? 2 : is_big;
        for (int i = 0; i < LENGTH; i++) {
            in[item * LENGTH + i] = i != odd_one ? (float)(i + item) : odd_value;
            if (i < LENGTH - 1)
                expected_sums[item] += in[item * LENGTH + i] + (odd_one == i ? 0.0F : 10.0F);
        }
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}), IN(in), OUT(tests), OUT(sums));
    ASSERT_ARRAYS_EQUAL(tests, expected_tests, ITEMS);
    for (int item = 0; item < ITEMS; item++)
        assert_true(isnan(expected_sums[item]) ? isnan(sums[item]) : sums[item] == expected_sums[item]);
}

TEST_AT_EACH_LEVEL(local_atomics_count_whole_and_partial_packets)
{
    enum { GROUP = 64, COUNT = 5 * GROUP + 21 };
    const char *source =
        "kernel void k(global const uchar *in, global int *out, int n) {"
        "  local int bins[64]; int self = get_local_id(0); bins[self] = 0; barrier(CLK_LOCAL_MEM_FENCE);"
        "  for (int i = self; i < n; i += 64) atomic_add(&bins[in[i]], i);"
        "  barrier(CLK_LOCAL_MEM_FENCE); out[self] = bins[self]; }";
    cl_uchar in[COUNT];
    cl_int out[GROUP], expected[GROUP] = {0};
    for (int i = 0; i < COUNT; i++) {
        in[i] = (cl_uchar)(i * i % GROUP);
        expected[in[i]] += i;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {GROUP}, .local = {GROUP}), IN(in), OUT(out),
           VALUE(COUNT));
    ASSERT_ARRAYS_EQUAL(out, expected, GROUP);
}

ITEM(long_chain, uint v = (uint)in[x]; if (x >= n) return; for (int i = 0; i < n; i++) v = v * v + 3; out[x] = (int)v;)

/* With AVX-512, two of the widest packets run in step. */
TEST_AT_EACH_LEVEL(a_long_chain_is_right_up_to_the_last_item)
{
    COMPARE(long_chain, GLOBAL(1003), 700);
    COMPARE(long_chain, GLOBAL(1003), 1003);
}

CPU_TEST_AT_EACH_LEVEL(a_tile_holds_all_the_packets_that_run_in_step)
{
    COMPARE(long_chain, GLOBAL(1003), 700);
    const struct code_list *list = driver_symbol("__jit_debug_descriptor");
    assert_non_null(list->first);
    const struct cpu_image *image = (const struct cpu_image *)(list->first->start + CPU_IMAGE_HEADER);
    const struct cpu_kernel *kernel = (const struct cpu_kernel *)(list->first->start + image->kernel);
    for (int dimension = 0; dimension < 3; dimension++)
        assert_int_equal(kernel->tile[dimension] % kernel->step[dimension], 0);
}
