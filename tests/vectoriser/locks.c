/* Work-items that repeat an atomic exchange: to wait for a lock, or to retry an update. */
#include "support/harness.h"

CPU_TEST_AT_EACH_LEVEL(groups_of_one_take_a_lock_in_turn)
{
    enum { ITEMS = 200 };
    const char *source = "kernel void k(volatile global int *lock, volatile global int *sum) {"
                         "  while (atomic_cmpxchg(lock, 0, 1)) {}"
                         "  mem_fence(CLK_GLOBAL_MEM_FENCE); *sum += get_global_id(0); mem_fence(CLK_GLOBAL_MEM_FENCE);"
                         "  atomic_xchg(lock, 0); }";
    cl_int lock[] = {0}, sum[] = {0};
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {1}), IN_OUT(lock), IN_OUT(sum));
    assert_int_equal(sum[0], ITEMS * (ITEMS - 1) / 2);
}

static const char retries[] =
    "#define ADD(space) int add_##space(volatile space uint *p, float x) { uint seen = *p, before; int tries = 0;"
    "  do { before = seen; tries++; seen = atomic_cmpxchg(p, before, as_uint(as_float(before) + x)); }"
    "  while (seen != before); return tries; }\n"
    "ADD(global) ADD(local)\n"
    "kernel void k(global uint *sums, global int *tries) { int i = get_global_id(0); local uint shared;"
    "  shared = 0; barrier(CLK_LOCAL_MEM_FENCE);"
    "  for (int j = 0; j < i % 4; j++) tries[i] += add_global(&sums[j], i) > 0;"
    "  if (i % 3) add_local(&shared, 0.5f);"
    "  barrier(CLK_LOCAL_MEM_FENCE);"
    "  if (!get_local_id(0)) add_global(&sums[3], as_float(shared)); }";

TEST_AT_EACH_LEVEL_AND_WIDTHS(every_lane_retries_until_its_exchange_succeeds, 0, 4)
{
    enum { ITEMS = 600 };
    cl_float sums[4] = {0}, expected[4] = {0};
    cl_int tries[ITEMS] = {0}, expected_tries[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        for (int j = 0; j < i % 4; j++)
            expected[j] += (float)i;
        expected[3] += i % 3 ? 0.5f : 0;
        expected_tries[i] = i % 4;
    }
    LAUNCH(cl, build_kernel(cl, retries, ""), RANGE(.global = {ITEMS}, .local = {50}), IN_OUT(sums), IN_OUT(tries));
    ASSERT_ARRAYS_EQUAL(sums, expected, 4);
    ASSERT_ARRAYS_EQUAL(tries, expected_tries, ITEMS);
}
