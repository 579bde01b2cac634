const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void linear_filter(global float *out, read_only image2d_t image, global const float2 *positions)
{
    out[get_global_id(0)] = read_imagef(image, linear, positions[get_global_id(0)]).x;
}
