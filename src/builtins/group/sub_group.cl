/* Sub-groups: their shape, shuffles, and the collectives that are built from shuffles. */
#include "builtins/group/group.h"
#include "builtins/group/operations.h"

HELPER uint sub_groups_in(uint items)
{
    return (items + __clarion_sub_group_size() - 1) / __clarion_sub_group_size();
}

BUILTIN uint get_sub_group_id(void)
{
    return __clarion_sub_group_id();
}

BUILTIN uint get_sub_group_local_id(void)
{
    return __clarion_sub_group_lane();
}

BUILTIN uint get_sub_group_size(void)
{
    if (items_in_group() % __clarion_sub_group_size() == 0)
        return __clarion_sub_group_size();
    uint items_before = get_sub_group_id() * __clarion_sub_group_size();
    return __builtin_elementwise_min(__clarion_sub_group_size(), items_in_group() - items_before);
}

BUILTIN uint get_max_sub_group_size(void)
{
    return __builtin_elementwise_min(__clarion_sub_group_size(), items_in_enqueued_group());
}

BUILTIN uint get_num_sub_groups(void)
{
    return sub_groups_in(items_in_group());
}

BUILTIN uint get_enqueued_num_sub_groups(void)
{
    return sub_groups_in(items_in_enqueued_group());
}

BUILTIN int sub_group_all(int predicate)
{
    return __clarion_ballot(!predicate) == 0;
}

BUILTIN int sub_group_any(int predicate)
{
    return __clarion_ballot(predicate) != 0;
}

HELPER uint rotated_lane(int delta)
{
    int size = get_max_sub_group_size();
    return (__clarion_sub_group_lane() + delta % size + size) % size;
}

HELPER uint rotated_lane_in_cluster(int delta, uint cluster_size)
{
    uint lane = __clarion_sub_group_lane();
    return (lane & -cluster_size) | ((lane + delta) & (cluster_size - 1));
}

#define DEFINE_SHUFFLE(name, type, lane, ...)                                                                          \
    BUILTIN type name(type value, __VA_ARGS__)                                                                         \
    {                                                                                                                  \
        return sub_group_shuffle(value, lane);                                                                         \
    }

#define BROADCAST_COMPONENT(index) sub_group_shuffle(value[index], lane)
#define DEFINE_VECTOR_BROADCAST(width, type)                                                                           \
    BUILTIN type##width sub_group_broadcast(type##width value, uint lane)                                              \
    {                                                                                                                  \
        return (type##width)(COMPONENTS(width, BROADCAST_COMPONENT));                                                  \
    }

#define DEFINE_SHUFFLES(type)                                                                                          \
    BUILTIN type sub_group_shuffle(type value, uint lane)                                                              \
    {                                                                                                                  \
        UNSIGNED_OF(type) bits = __builtin_astype(value, UNSIGNED_OF(type));                                           \
        bits = sizeof(type) == 8 ? __clarion_shuffle_64(bits, lane) : __clarion_shuffle_32(bits, lane);                \
        return __builtin_astype(bits, type);                                                                           \
    }                                                                                                                  \
    DEFINE_SHUFFLE(sub_group_broadcast, type, lane, uint lane)                                                         \
    DEFINE_SHUFFLE(sub_group_shuffle_xor, type, __clarion_sub_group_lane() ^ mask, uint mask)                          \
    DEFINE_SHUFFLE(sub_group_shuffle_up, type, __clarion_sub_group_lane() - delta, uint delta)                         \
    DEFINE_SHUFFLE(sub_group_shuffle_down, type, __clarion_sub_group_lane() + delta, uint delta)                       \
    DEFINE_SHUFFLE(sub_group_rotate, type, rotated_lane(delta), int delta)                                             \
    DEFINE_SHUFFLE(sub_group_clustered_rotate, type, rotated_lane_in_cluster(delta, size), int delta, uint size)       \
    FOR_VECTOR_WIDTHS(DEFINE_VECTOR_BROADCAST, type)

FOR_ALL_TYPES(DEFINE_SHUFFLES)

/* A scan takes values from lower lanes alone, so the absent lanes of a short sub-group do not disturb it. */
#define DEFINE_OPERATION(operation, type, identity)                                                                    \
    BUILTIN type sub_group_scan_inclusive_##operation(type value)                                                      \
    {                                                                                                                  \
        for (uint distance = 1; distance < __clarion_sub_group_size(); distance *= 2) {                                \
            type combined = COMBINE_##operation(sub_group_shuffle_up(value, distance), value);                         \
            value = __clarion_sub_group_lane() >= distance ? combined : value;                                         \
        }                                                                                                              \
        return value;                                                                                                  \
    }                                                                                                                  \
    BUILTIN type sub_group_scan_exclusive_##operation(type value)                                                      \
    {                                                                                                                  \
        type below = sub_group_shuffle_up(sub_group_scan_inclusive_##operation(value), 1);                             \
        return __clarion_sub_group_lane() == 0 ? (type)identity : below;                                               \
    }                                                                                                                  \
    BUILTIN type sub_group_reduce_##operation(type value)                                                              \
    {                                                                                                                  \
        return sub_group_shuffle(sub_group_scan_inclusive_##operation(value), get_sub_group_size() - 1);               \
    }

#define DEFINE_COLLECTIVES(type, lowest, highest) FOR_GROUP_OPERATIONS(DEFINE_OPERATION, type, lowest, highest)

FOR_NARROW_GROUP_TYPES(DEFINE_COLLECTIVES)
FOR_GROUP_TYPES(DEFINE_COLLECTIVES)
