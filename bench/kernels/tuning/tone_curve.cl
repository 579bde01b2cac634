/* A photo editor's tone stage: RGB to Lab, a curve from a table with a power law past its end, and a vignette. */
//: family image
//: size n = tiny 32, cpu 384, gpu 4096
//: range n, n
//: group 16, 16
//: read float in[n, n] from 0 below 1.2
//: write float out[n, n]
//: pass int width = n
//: pass int height = n
//: read float m[9] from 0.2 below 0.45
//: read float table[1024] from 0 below 0.001
//: tolerance 2e-3
//: bytes 32 * n * n + 4132

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 lab_f(float4 x)
{
    return x > 216.0f / 24389.0f ? cbrt(x) : (24389.0f / 27.0f * x + 16.0f) / 116.0f;
}

float curve(global const float *table, float x)
{
    return x < 1.0f ? x + table[clamp((int)(x * 1024), 0, 1023)] : powr(x, 0.8f);
}

kernel void tone_curve(read_only image2d_t in, write_only image2d_t out, int width, int height, constant float *m,
                       global const float *table)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float4 p = read_imagef(in, nearest, (int2)(x, y));
    float3 rgb = (float3)(curve(table, p.x), curve(table, p.y), curve(table, p.z));
    float4 f = lab_f((float4)(dot(vload3(0, m), rgb), dot(vload3(1, m), rgb), dot(vload3(2, m), rgb), 0));
    float shade = 1 - 0.5f * smoothstep(0.3f, 0.7f, length((float2)(x, y) / (float2)(width, height) - 0.5f));
    write_imagef(out, (int2)(x, y), (float4)((1.16f * f.y - 0.16f) * shade, 5 * (f.x - f.y), 2 * (f.y - f.z), p.w));
}
