/* Each work-item sums 8 texels of a column. */
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

#define READ(step) total += read_imageui(image, exact, (int2)(x, 8 * y + step));

kernel void run(global uint *sums, read_only image2d_t image)
{
    int x = get_global_id(0), y = get_global_id(1);
    uint4 total = 0;
    REPEAT8(READ)
    sums[y * get_global_size(0) + x] = SUM4(total);
}
