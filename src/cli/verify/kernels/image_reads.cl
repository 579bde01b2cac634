const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void image_reads(global float4 *out, read_only image2d_t image, uint is_integer)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    out += at.y * get_image_width(image) + at.x;
    if (is_integer)
        *out = convert_float4(read_imageui(image, exact, at));
    else
        *out = read_imagef(image, exact, at);
}
