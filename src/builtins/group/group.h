/* The size of a work-group. It is at most MAX_WORK_GROUP_SIZE, so 32 bits hold any count or position within one. */
#ifndef CLARION_BUILTINS_GROUP_GROUP_H
#define CLARION_BUILTINS_GROUP_GROUP_H

#include "abi/primitives.h"
#include "builtins/types.h"

HELPER uint items_in_group(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

HELPER uint items_in_enqueued_group(void)
{
    return get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
}

HELPER size_t position_in_group(size_t x, size_t y, size_t z)
{
    return (z * get_local_size(1) + y) * get_local_size(0) + x;
}

/* Sets of lanes, with a bit for each. */
HELPER uint active_lanes(void)
{
    return __clarion_ballot(true);
}

HELPER uint own_lane(void)
{
    return 1U << __clarion_sub_group_lane();
}

HELPER uint lanes_below(void)
{
    return own_lane() - 1;
}

#endif
