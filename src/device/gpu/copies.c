#include "device/gpu/copies.h"

static bool pitches_are(const struct copy_work *copy, size_t to, size_t from)
{
    return copy->to.slice_pitch == to && copy->from.slice_pitch == from;
}

struct copy_work copy_simplified(struct copy_work copy)
{
    struct region *region = &copy.region;
    if (copy.to.row_pitch == region->row_bytes && copy.from.row_pitch == region->row_bytes)
        *region = (struct region){region->row_bytes * region->rows, 1, region->slices};
    if (region->rows == 1) {
        copy.to.row_pitch = copy.to.slice_pitch;
        copy.from.row_pitch = copy.from.slice_pitch;
    }
    if (pitches_are(&copy, copy.to.row_pitch * region->rows, copy.from.row_pitch * region->rows))
        *region = (struct region){region->row_bytes, region->rows * region->slices, 1};
    if (!has_gaps(&copy.to, region) && !has_gaps(&copy.from, region))
        *region = (struct region){region_size(region), 1, 1};
    return copy;
}
