/* The sampler repeats the border, so the kernel needs no test for it. */
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sobel(read_only image2d_t from, write_only image2d_t to)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float3 across = 0, down = 0;
#pragma unroll
    for (int y = -1; y <= 1; y++) {
#pragma unroll
        for (int x = -1; x <= 1; x++) {
            float3 colour = read_imagef(from, clamped, place + (int2)(x, y)).xyz;
            across += colour * (float)(x * (2 - y * y));
            down += colour * (float)(y * (2 - x * x));
        }
    }
    write_imagef(to, place, (float4)(sqrt(across * across + down * down), 1));
}
