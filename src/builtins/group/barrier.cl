/* Barriers and fences. Each orders all memory, whatever its flags name. */
#include "abi/primitives.h"
#include "builtins/types.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    __atomic_thread_fence(order);
}

BUILTIN void mem_fence(cl_mem_fence_flags flags)
{
    __atomic_thread_fence(memory_order_acq_rel);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags)
{
    __atomic_thread_fence(memory_order_acquire);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags)
{
    __atomic_thread_fence(memory_order_release);
}

/* The barrier primitives order memory only within the work-group. */
HELPER void fence_if_beyond_group(memory_scope scope, memory_order order)
{
    if (scope == memory_scope_device || scope == memory_scope_all_devices)
        __atomic_thread_fence(order);
}

#define DEFINE_BARRIER(name, primitive)                                                                                \
    BUILTIN void name(cl_mem_fence_flags flags)                                                                        \
    {                                                                                                                  \
        primitive();                                                                                                   \
    }                                                                                                                  \
    BUILTIN void name(cl_mem_fence_flags flags, memory_scope scope)                                                    \
    {                                                                                                                  \
        fence_if_beyond_group(scope, memory_order_release);                                                            \
        primitive();                                                                                                   \
        fence_if_beyond_group(scope, memory_order_acquire);                                                            \
    }

DEFINE_BARRIER(work_group_barrier, __clarion_barrier)
DEFINE_BARRIER(sub_group_barrier, __clarion_sub_group_barrier)

BUILTIN void barrier(cl_mem_fence_flags flags)
{
    __clarion_barrier();
}
