/* Reductions and scans among the lanes of a sub-group that make the call, or those of them in one cluster. */
#include "builtins/group/group.h"
#include "builtins/group/operations.h"

HELPER uint own_cluster(uint size)
{
    return UINT_MAX >> (32 - size) << (__clarion_sub_group_lane() & -size);
}

#define DEFINE_FORM(name, operation, type, members, ...)                                                               \
    BUILTIN type sub_group_##name##_##operation(type value, ##__VA_ARGS__)                                             \
    {                                                                                                                  \
        return gather_##operation(value, active_lanes() & (members));                                                  \
    }

/* Every lane looks at every other, so that each shuffle is a broadcast. */
#define DEFINE_OPERATION(operation, type, identity)                                                                    \
    HELPER type gather_##operation(type value, uint members)                                                           \
    {                                                                                                                  \
        type total = identity;                                                                                         \
        for (uint lane = 0; lane < __clarion_sub_group_size(); lane++) {                                               \
            type combined = COMBINE_##operation(total, sub_group_shuffle(value, lane));                                \
            total = members >> lane & 1 ? combined : total;                                                            \
        }                                                                                                              \
        return total;                                                                                                  \
    }                                                                                                                  \
    DEFINE_FORM(non_uniform_reduce, operation, type, UINT_MAX)                                                         \
    DEFINE_FORM(non_uniform_scan_inclusive, operation, type, lanes_below() | own_lane())                               \
    DEFINE_FORM(non_uniform_scan_exclusive, operation, type, lanes_below())                                            \
    DEFINE_FORM(clustered_reduce, operation, type, own_cluster(size), uint size)

#define DEFINE_ARITHMETIC(type, lowest, highest)                                                                       \
    FOR_GROUP_OPERATIONS(DEFINE_OPERATION, type, lowest, highest) DEFINE_OPERATION(mul, type, 1)
#define DEFINE_BITWISE(type) FOR_BITWISE_OPERATIONS(DEFINE_OPERATION, type)

FOR_NARROW_GROUP_TYPES(DEFINE_ARITHMETIC)
FOR_GROUP_TYPES(DEFINE_ARITHMETIC)
FOR_INTEGER_TYPES(DEFINE_BITWISE)

DEFINE_LOGICAL_FORMS(sub_group_non_uniform_reduce)
DEFINE_LOGICAL_FORMS(sub_group_non_uniform_scan_inclusive)
DEFINE_LOGICAL_FORMS(sub_group_non_uniform_scan_exclusive)

#define DEFINE_CLUSTERED_LOGICAL(operation, type, identity)                                                            \
    BUILTIN int sub_group_clustered_reduce_logical_##operation(int predicate, uint size)                               \
    {                                                                                                                  \
        return sub_group_clustered_reduce_##operation(predicate != 0, size);                                           \
    }

FOR_BITWISE_OPERATIONS(DEFINE_CLUSTERED_LOGICAL, int)
