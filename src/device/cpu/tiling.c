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

static void choose_tile(const struct cpu_kernel *kernel, struct launch *range, uint64_t threads)
{
    for (int dimension = 0; dimension < 3; dimension++)
        range->local_size[dimension] = min_size(kernel->tile[dimension], range->global_size[dimension]);
    if (threads == 1)
        return;
    for (uint32_t dimension = 3; dimension-- > 0;)
        if (dimension != kernel->lane_dimension)
            split_side(range, dimension, kernel->step[dimension], threads * GROUPS_PER_THREAD);
    split_side(range, kernel->lane_dimension, kernel->step[kernel->lane_dimension], threads * GROUPS_PER_THREAD);
    for (uint32_t dimension = 3; dimension-- > 0;) /* A few long work-items gain more from cores than lanes. */
        split_side(range, dimension, 1, threads);
}

uint64_t stack_bytes_for_launch(const struct cpu_kernel *kernel, const struct kernel_metadata *metadata,
                                const struct launch_work *launch)
{
    const uint64_t *size = launch->range.local_size;
    uint64_t items = size_product(size), row = size[kernel->lane_dimension];
    uint64_t packets = items / row * divide_up(row, kernel->step[kernel->lane_dimension]);
    return kernel->stack_bytes + kernel->stack_bytes_per_item * items + kernel->stack_bytes_per_packet * packets +
           launch->local_argument_bytes + 2 * MAX_TYPE_ALIGNMENT * metadata->argument_count;
}

void fit_launch(struct launch_work *launch, const struct cpu_kernel *kernel, const struct kernel_metadata *metadata,
                uint64_t threads)
{
    struct launch *range = &launch->range;
    /* Tiles that are parts of rows keep the order of any groups but those of several rows. */
    bool order_needs_groups = kernel->keeps_order && range->local_size[1] * range->local_size[2] > 1;
    if (kernel->ignores_groups && !order_needs_groups)
        choose_tile(kernel, range, threads);
    for (int dimension = 0; dimension < 3; dimension++)
        range->group_count[dimension] = divide_up(range->global_size[dimension], range->local_size[dimension]);
    launch->stack_bytes = stack_bytes_for_launch(kernel, metadata, launch);
}
