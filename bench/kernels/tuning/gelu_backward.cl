/* The gradient of exact GELU, in a grid-stride loop. */
//: family learning
//: size n = tiny 20000, cpu 524288, gpu 33554432
//: range 16384
//: group 256
//: read float x[n] from -4 below 4
//: read float dy[n] from -1 below 1
//: write float dx[n]
//: pass int count = n
//: tolerance 1e-4
//: bytes 12 * n

kernel void gelu_backward(global const float *x, global const float *dy, global float *dx, int count)
{
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        float v = x[i];
        float cdf = 0.5f * (1.0f + erf(v * M_SQRT1_2_F));
        float pdf = 0.3989423f * exp(-0.5f * v * v);
        dx[i] = dy[i] * (cdf + v * pdf);
    }
}
