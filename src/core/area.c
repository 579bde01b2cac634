#include "core/area.h"

static size_t row_count(struct area area)
{
    return area.region.rows * area.region.slices;
}

static uintptr_t row_start(struct area area, size_t row)
{
    return (uintptr_t)area.placement.start + row / area.region.rows * area.placement.slice_pitch +
           row % area.region.rows * area.placement.row_pitch;
}

static uintptr_t row_end(struct area area, size_t row)
{
    return row_start(area, row) + area.region.row_bytes;
}

/* Each area's rows rise through memory, so walking both in step finds any two that meet. */
bool areas_overlap(struct area a, struct area b)
{
    if (row_end(a, row_count(a) - 1) <= row_start(b, 0) || row_end(b, row_count(b) - 1) <= row_start(a, 0))
        return false;
    for (size_t in_a = 0, in_b = 0; in_a < row_count(a) && in_b < row_count(b);) {
        if (row_end(a, in_a) <= row_start(b, in_b))
            in_a++;
        else if (row_end(b, in_b) <= row_start(a, in_a))
            in_b++;
        else
            return true;
    }
    return false;
}
