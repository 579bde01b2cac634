/* Work-group collectives. Each work-item puts its value in its own slot of the scratch memory, and one of them walks
 * the slots between two barriers. After the second, a work-item reads only its own slot or the spare one. No other
 * work-item writes to those before the next collective's first barrier, so a third one is not needed. */
#include "builtins/group/group.h"
#include "builtins/group/operations.h"

#define TO_SLOT(type, value) ((ulong)__builtin_astype((type)(value), UNSIGNED_OF(type)))
#define FROM_SLOT(type, slot) __builtin_astype((UNSIGNED_OF(type))(slot), type)

enum collective { REDUCE, SCAN_INCLUSIVE, SCAN_EXCLUSIVE };

HELPER local ulong *share(ulong value)
{
    local ulong *slots = __clarion_group_scratch();
    slots[get_local_linear_id()] = value;
    __clarion_barrier();
    return slots;
}

#define DEFINE_OPERATION(operation, type, identity)                                                                    \
    HELPER type collect_##operation(enum collective collective, type value)                                            \
    {                                                                                                                  \
        local ulong *slots = share(TO_SLOT(type, value));                                                              \
        size_t count = items_in_group(), self = get_local_linear_id();                                                 \
        if (self == 0) {                                                                                               \
            type total = FROM_SLOT(type, slots[0]);                                                                    \
            if (collective == SCAN_EXCLUSIVE)                                                                          \
                slots[0] = TO_SLOT(type, identity);                                                                    \
            for (size_t item = 1; item < count; item++) {                                                              \
                type next = COMBINE_##operation(total, FROM_SLOT(type, slots[item]));                                  \
                if (collective != REDUCE)                                                                              \
                    slots[item] = TO_SLOT(type, collective == SCAN_INCLUSIVE ? next : total);                          \
                total = next;                                                                                          \
            }                                                                                                          \
            slots[count] = TO_SLOT(type, total);                                                                       \
        }                                                                                                              \
        __clarion_barrier();                                                                                           \
        return FROM_SLOT(type, slots[collective == REDUCE ? count : self]);                                            \
    }                                                                                                                  \
    BUILTIN type work_group_reduce_##operation(type value)                                                             \
    {                                                                                                                  \
        return collect_##operation(REDUCE, value);                                                                     \
    }                                                                                                                  \
    BUILTIN type work_group_scan_inclusive_##operation(type value)                                                     \
    {                                                                                                                  \
        return collect_##operation(SCAN_INCLUSIVE, value);                                                             \
    }                                                                                                                  \
    BUILTIN type work_group_scan_exclusive_##operation(type value)                                                     \
    {                                                                                                                  \
        return collect_##operation(SCAN_EXCLUSIVE, value);                                                             \
    }

HELPER ulong broadcast(ulong value, size_t source)
{
    ulong result = share(value)[__builtin_elementwise_min(source, (size_t)items_in_group())];
    __clarion_barrier();
    return result;
}

#define DEFINE_COLLECTIVES(type, lowest, highest)                                                                      \
    FOR_GROUP_OPERATIONS(DEFINE_OPERATION, type, lowest, highest)                                                      \
    DEFINE_OPERATION(mul, type, 1)                                                                                     \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z)                                        \
    {                                                                                                                  \
        return FROM_SLOT(type, broadcast(TO_SLOT(type, value), position_in_group(x, y, z)));                           \
    }                                                                                                                  \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y)                                                  \
    {                                                                                                                  \
        return work_group_broadcast(value, x, y, 0);                                                                   \
    }                                                                                                                  \
    BUILTIN type work_group_broadcast(type value, size_t x)                                                            \
    {                                                                                                                  \
        return work_group_broadcast(value, x, 0, 0);                                                                   \
    }

FOR_GROUP_TYPES(DEFINE_COLLECTIVES)
FOR_BITWISE_OPERATIONS(DEFINE_OPERATION, int)
FOR_BITWISE_OPERATIONS(DEFINE_OPERATION, uint)
FOR_BITWISE_OPERATIONS(DEFINE_OPERATION, long)
FOR_BITWISE_OPERATIONS(DEFINE_OPERATION, ulong)
DEFINE_LOGICAL_FORMS(work_group_reduce)
DEFINE_LOGICAL_FORMS(work_group_scan_inclusive)
DEFINE_LOGICAL_FORMS(work_group_scan_exclusive)

BUILTIN int work_group_all(int predicate)
{
    return work_group_reduce_min(predicate != 0);
}

BUILTIN int work_group_any(int predicate)
{
    return work_group_reduce_max(predicate != 0);
}
