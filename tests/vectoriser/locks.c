/* Work-items that wait for a lock, which one in another group holds. */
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
