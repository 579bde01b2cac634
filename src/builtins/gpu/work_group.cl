/* Work-group collectives for a GPU. Each warp combines its own values with shuffles, and leaves one in the scratch
 * memory; each work-item then combines those that it needs. */
#include "builtins/group/group.h"
#include "builtins/group/operations.h"

#define DEFINE_OPERATION(operation, type, identity)                                                                    \
    /* Combines the first `count` sub-groups' totals, which their last work-items give. */                             \
    HELPER type total_##operation(type inclusive, uint count)                                                          \
    {                                                                                                                  \
        local type *totals = (local type *)__clarion_group_scratch();                                                  \
        if (__clarion_sub_group_lane() == get_sub_group_size() - 1)                                                    \
            totals[get_sub_group_id()] = inclusive;                                                                    \
        __clarion_barrier();                                                                                           \
        type total = totals[0];                                                                                        \
        for (uint i = 1; i < count; i++)                                                                               \
            total = COMBINE_##operation(total, totals[i]);                                                             \
        __clarion_barrier();                                                                                           \
        return total;                                                                                                  \
    }                                                                                                                  \
    BUILTIN type __gpu_work_group_reduce_##operation(type value)                                                       \
    {                                                                                                                  \
        return total_##operation(sub_group_scan_inclusive_##operation(value), get_num_sub_groups());                   \
    }                                                                                                                  \
    BUILTIN type __gpu_work_group_scan_inclusive_##operation(type value)                                               \
    {                                                                                                                  \
        type own = sub_group_scan_inclusive_##operation(value), before = total_##operation(own, get_sub_group_id());   \
        return get_sub_group_id() == 0 ? own : COMBINE_##operation(before, own);                                       \
    }                                                                                                                  \
    BUILTIN type __gpu_work_group_scan_exclusive_##operation(type value)                                               \
    {                                                                                                                  \
        type own = sub_group_scan_inclusive_##operation(value), below = sub_group_shuffle_up(own, 1);                  \
        type before = total_##operation(own, get_sub_group_id());                                                      \
        if (get_sub_group_id() == 0)                                                                                   \
            return __clarion_sub_group_lane() == 0 ? (type)identity : below;                                           \
        return __clarion_sub_group_lane() == 0 ? before : COMBINE_##operation(before, below);                          \
    }

#define DEFINE_COLLECTIVES(type, lowest, highest) FOR_GROUP_OPERATIONS(DEFINE_OPERATION, type, lowest, highest)

FOR_GROUP_TYPES(DEFINE_COLLECTIVES)

BUILTIN int __gpu_work_group_all(int predicate)
{
    return total_min(sub_group_all(predicate), get_num_sub_groups());
}

BUILTIN int __gpu_work_group_any(int predicate)
{
    return total_max(sub_group_any(predicate), get_num_sub_groups());
}
