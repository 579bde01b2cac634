#include "builtins/group/group.h"

HELPER size_t position_in_range(uint dimension)
{
    return get_global_id(dimension) - get_global_offset(dimension);
}

BUILTIN size_t get_global_linear_id(void)
{
    return (position_in_range(2) * get_global_size(1) + position_in_range(1)) * get_global_size(0) +
           position_in_range(0);
}

BUILTIN size_t get_local_linear_id(void)
{
    return position_in_group(get_local_id(0), get_local_id(1), get_local_id(2));
}
