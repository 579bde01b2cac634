/* A 64-tap complex filter that keeps every fourth sample. */
//: family signal
//: size n = tiny 256, cpu 65536, gpu 8388608
//: range n
//: read float in[n * 9] from -1 below 1
//: read float taps[128] from -0.2 below 0.2
//: write float out[n * 2]
//: pass int count = 64
//: pass int factor = 4
//: tolerance 1e-4
//: operations float 8 * 64 * n
//: bytes 40 * n

inline float2 cmul(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

kernel void decimate_complex(global const float2 *restrict in, constant float2 *taps, global float2 *restrict out,
                             int count, int factor)
{
    size_t i = get_global_id(0);
    float2 sum = 0;
    for (int k = 0; k < count; k++)
        sum += cmul(in[i * factor + k], taps[count - 1 - k]);
    out[i] = sum;
}
