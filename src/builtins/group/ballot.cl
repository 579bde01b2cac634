/* Votes and ballots among the lanes of a sub-group that make the call. A sub-group has at most 32 lanes, so a ballot's
 * first word holds them all. */
#include "builtins/group/group.h"

HELPER uint4 as_ballot(uint lanes)
{
    return (uint4)(lanes, 0, 0, 0);
}

HELPER uint present_lanes(void)
{
    return UINT_MAX >> (32 - get_sub_group_size());
}

#define DEFINE_MASK(relation, lanes)                                                                                   \
    BUILTIN uint4 get_sub_group_##relation##_mask(void)                                                                \
    {                                                                                                                  \
        return as_ballot(lanes);                                                                                       \
    }

DEFINE_MASK(eq, own_lane())
DEFINE_MASK(lt, lanes_below())
DEFINE_MASK(le, lanes_below() | own_lane())
DEFINE_MASK(ge, ~lanes_below() & present_lanes())
DEFINE_MASK(gt, ~(lanes_below() | own_lane()) & present_lanes())

BUILTIN int sub_group_elect(void)
{
    return !(active_lanes() & lanes_below());
}

BUILTIN int sub_group_non_uniform_all(int predicate)
{
    return sub_group_all(predicate);
}

BUILTIN int sub_group_non_uniform_any(int predicate)
{
    return sub_group_any(predicate);
}

BUILTIN uint4 sub_group_ballot(int predicate)
{
    return as_ballot(__clarion_ballot(predicate));
}

BUILTIN int sub_group_inverse_ballot(uint4 ballot)
{
    return (ballot.x & own_lane()) != 0;
}

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    uint2 words = lane & 64 ? ballot.hi : ballot.lo;
    return (lane & 32 ? words.y : words.x) >> lane & 1;
}

#define DEFINE_MEASURE(name, result)                                                                                   \
    BUILTIN uint sub_group_ballot_##name(uint4 ballot)                                                                 \
    {                                                                                                                  \
        uint lanes = ballot.x & UINT_MAX >> (32 - get_max_sub_group_size());                                           \
        return result;                                                                                                 \
    }

DEFINE_MEASURE(bit_count, popcount(lanes))
DEFINE_MEASURE(inclusive_scan, popcount(lanes &(lanes_below() | own_lane())))
DEFINE_MEASURE(exclusive_scan, popcount(lanes &lanes_below()))
DEFINE_MEASURE(find_lsb, ctz(lanes))
DEFINE_MEASURE(find_msb, 31 - clz(lanes))

#define DEFINE_BROADCAST(width, type)                                                                                  \
    BUILTIN type##width sub_group_non_uniform_broadcast(type##width value, uint lane)                                  \
    {                                                                                                                  \
        return sub_group_broadcast(value, lane);                                                                       \
    }

#define DEFINE_FOR_TYPE(type)                                                                                          \
    FOR_ALL_WIDTHS(DEFINE_BROADCAST, type)                                                                             \
    BUILTIN type sub_group_broadcast_first(type value)                                                                 \
    {                                                                                                                  \
        return sub_group_shuffle(value, ctz(active_lanes()));                                                          \
    }                                                                                                                  \
    BUILTIN int sub_group_non_uniform_all_equal(type value)                                                            \
    {                                                                                                                  \
        return sub_group_all(value == sub_group_broadcast_first(value));                                               \
    }

FOR_ALL_TYPES(DEFINE_FOR_TYPE)
