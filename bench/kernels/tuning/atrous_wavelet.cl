/* One level of an edge-aware wavelet transform of a float image, with a bit trick for the exponential. */
//: family image
//: size n = tiny 32, cpu 192, gpu 4096
//: range n, n
//: read float in[n, n] from 0 below 1
//: write float coarse[n, n]
//: write float detail[n, n]
//: pass int scale = 2
//: pass float sharpen = 3
//: tolerance 1e-3
//: operations float (25 * 28 + 8) * n * n
//: bytes 48 * n * n

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant float taps[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

float quick_exp(float x)
{
    union {
        int i;
        float f;
    } u;
    u.i = max(0x3f800000 + (int)(x * (0x402df854 - 0x3f800000)), 0);
    return u.f;
}

kernel void atrous_wavelet(read_only image2d_t in, write_only image2d_t coarse, write_only image2d_t detail, int scale,
                           float sharpen)
{
    const int x = get_global_id(0), y = get_global_id(1), step = 1 << scale;
    float4 pixel = read_imagef(in, nearest, (int2)(x, y)), sum = 0, weights = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) {
            float4 other = read_imagef(in, nearest, (int2)(mad24(step, i - 2, x), mad24(step, j - 2, y)));
            float4 d = (pixel - other) * (pixel - other);
            float light = quick_exp(-sharpen * d.x), colour = quick_exp(-sharpen * (d.y + d.z));
            float4 w = taps[i] * taps[j] * (float4)(light, colour, colour, 1);
            sum += w * other;
            weights += w;
        }
    sum /= weights;
    write_imagef(coarse, (int2)(x, y), sum);
    write_imagef(detail, (int2)(x, y), pixel - sum);
}
