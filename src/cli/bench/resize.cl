/* Doubles a colour picture's size, with the sampler's bilinear filter. */
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void run(global uchar4 *to, read_only image2d_t from, uint side)
{
    int x = get_global_id(0), y = get_global_id(1);
    float4 colour = read_imagef(from, smooth, ((float2)(x, y) + 0.5f) * 0.5f);
    to[y * side + x] = convert_uchar4(colour * 255 + 0.5f);
}
