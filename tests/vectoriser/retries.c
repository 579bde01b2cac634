/* Work-items that retry an update by compare-and-exchange. */
#include "support/harness.h"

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
