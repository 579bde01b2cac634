#include "device/cpu/tiling.h"

#include "util/numbers.h"

#define GROUPS_PER_THREAD 8 /* enough for threads to even out their loads */
#define USUAL_GROUP_ITEMS 256

/* The largest multiple of step, up to most, that divides the size; or 0. */
static uint64_t largest_divisor(uint64_t size, uint64_t most, uint64_t step)
{
    uint64_t divisor = min_size(size, most) / step * step;
    while (divisor && size % divisor)
        divisor -= step;
    return divisor;
}

static uint64_t choose_side(uint64_t size, uint64_t most, uint64_t lanes, bool must_divide)
{
    uint64_t whole_vectors = largest_divisor(size, most, lanes);
    if (whole_vectors)
        return whole_vectors;
    uint64_t divisor = largest_divisor(size, most, 1);
    return must_divide || divisor >= min_size(min_size(size, most), lanes) ? divisor : min_size(size, most);
}

void cpu_choose_local_size(const struct device *device, struct group_limits limits, struct launch *range)
{
    uint64_t lanes = device->description.sub_group_size;
    uint64_t share = size_product(range->global_size) / device->description.compute_units / GROUPS_PER_THREAD;
    uint64_t most = limits.most_items;
    while (most > USUAL_GROUP_ITEMS || (most > lanes && most > share))
        most /= 2;
    for (int dimension = 0; dimension < 3; dimension++) {
        range->local_size[dimension] =
            choose_side(range->global_size[dimension], most, dimension == 0 ? lanes : 1, limits.must_divide);
        most /= max_size(range->local_size[dimension], 1);
    }
}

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
