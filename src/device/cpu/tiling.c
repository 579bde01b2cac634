#include "device/cpu/tiling.h"

#include "util/numbers.h"

#define GROUPS_PER_THREAD 8 /* enough for threads to even out their loads */

static uint64_t count_tiles(const struct launch *range)
{
    uint64_t count = 1;
    for (int dimension = 0; dimension < 3; dimension++)
        if (range->global_size[dimension] > range->local_size[dimension])
            count *= divide_up(range->global_size[dimension], range->local_size[dimension]);
    return count;
}

/* Halves one side, keeping it a multiple of step, until there are enough tiles. */
static void split_side(struct launch *range, uint32_t dimension, uint64_t step, uint64_t wanted)
{
    uint64_t *side = &range->local_size[dimension];
    while (*side > step && count_tiles(range) < wanted)
        *side = round_up(*side / 2, step);
}

void cpu_choose_tile(const struct device *device, const struct cpu_kernel *kernel, struct launch *range)
{
    for (int dimension = 0; dimension < 3; dimension++)
        range->local_size[dimension] = min_size(kernel->tile[dimension], range->global_size[dimension]);
    uint64_t threads = device->description.compute_units;
    if (threads == 1)
        return;
    for (uint32_t dimension = 3; dimension-- > 0;)
        if (dimension != kernel->lane_dimension)
            split_side(range, dimension, kernel->step[dimension], threads * GROUPS_PER_THREAD);
    split_side(range, kernel->lane_dimension, kernel->step[kernel->lane_dimension], threads * GROUPS_PER_THREAD);
    for (uint32_t dimension = 3; dimension-- > 0;) /* A few long work-items gain more from cores than lanes. */
        split_side(range, dimension, 1, threads);
}
