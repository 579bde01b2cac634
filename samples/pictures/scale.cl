constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void copy(read_only image2d_t from, write_only image2d_t to)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, place, read_imagef(from, nearest, place));
}

/* The sampler mixes the four nearest pixels. A pixel's centre is half a unit from its corner. */
kernel void scale(read_only image2d_t from, write_only image2d_t to)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = (convert_float2(place) + 0.5f) / convert_float2(get_image_dim(to));
    write_imagef(to, place, read_imagef(from, bilinear, centre));
}
