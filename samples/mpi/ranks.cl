/* One slice of the area under 4 / (1 + x * x), which from 0 to 1 is pi. */
kernel void slice_areas(global float *areas, uint first_slice, uint slice_count)
{
    size_t index = get_global_id(0);
    float x = (first_slice + index + 0.5f) / slice_count;
    areas[index] = 4 / (1 + x * x) / slice_count;
}
