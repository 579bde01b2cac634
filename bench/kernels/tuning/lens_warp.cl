/* Corrects a lens's distortion and colour fringes, with three filtered reads of a byte image. */
//: family image
//: size n = tiny 32, cpu 256, gpu 4096
//: range n, n
//: read uchar in[n, n] from 0 below 256
//: write uchar out[n, n]
//: pass float k1 = 0.11
//: pass float k2 = -0.03
//: tolerance 2
//: bytes 8 * n * n

constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void lens_warp(read_only image2d_t in, write_only image2d_t out, float k1, float k2)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 p = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(out)) - 0.5f;
    float r2 = dot(p, p);
    p *= 1 + r2 * (k1 + r2 * k2);
    float4 pixel = read_imagef(in, smooth, p + 0.5f);
    pixel.x = read_imagef(in, smooth, p * 1.002f + 0.5f).x;
    pixel.z = read_imagef(in, smooth, p * 0.997f + 0.5f).z;
    write_imagef(out, at, pixel);
}
