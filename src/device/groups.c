#include "device/groups.h"

#include "util/numbers.h"

#define GROUPS_PER_UNIT 8 /* enough for compute units to even out their loads */
#define USUAL_GROUP_ITEMS 256

/* At a barrier, the private memory of a whole group is alive at once. */
#define MOST_PRIVATE_BYTES_PER_GROUP (64 * MIB)

struct group_limits group_limits_of(const struct device *device, const struct module *module,
                                    const struct kernel_metadata *metadata)
{
    struct group_limits limits = {device->description.max_group_size,
                                  (metadata->flags & KERNEL_NEEDS_UNIFORM_GROUPS) ||
                                      (module->flags & MODULE_NEEDS_UNIFORM_GROUPS),
                                  sub_group_size_of(metadata, device->description.sub_group_size)};
    uint64_t least = max_size(size_product(metadata->required_local_size), 1);
    if (metadata->flags & KERNEL_USES_GROUPS)
        while (limits.most_items / 2 >= least &&
               metadata->private_bytes > MOST_PRIVATE_BYTES_PER_GROUP / limits.most_items)
            limits.most_items /= 2;
    return limits;
}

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

void choose_local_size(const struct device *device, struct group_limits limits, struct launch *range)
{
    uint64_t lanes = limits.sub_group_size;
    uint64_t share = size_product(range->global_size) / device->description.compute_units / GROUPS_PER_UNIT;
    uint64_t most = limits.most_items;
    while (most > USUAL_GROUP_ITEMS || (most > lanes && most > share))
        most /= 2;
    for (int dimension = 0; dimension < 3; dimension++) {
        if (dimension == 2)
            most = min_size(most, device->description.max_group_depth);
        range->local_size[dimension] =
            choose_side(range->global_size[dimension], most, dimension == 0 ? lanes : 1, limits.must_divide);
        most /= max_size(range->local_size[dimension], 1);
    }
}
