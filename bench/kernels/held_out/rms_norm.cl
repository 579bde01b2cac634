/* Normalises each row by its root mean square. Tensors arrive as bytes with strides. */
//: family learning
//: size n = tiny 8, cpu 1024, gpu 32768
//: range n * 64
//: group 64
//: read float src[n * 1024] from -2 below 2
//: read float gain[1024] from 0 below 1
//: write float dst[n * 1024]
//: pass int ne00 = 1024
//: pass int nb01 = 4096
//: pass float eps = 1e-5
//: tolerance 1e-4
//: operations float 4 * 1024 * n
//: bytes 8192 * n + 4096

kernel void rms_norm(global const char *src, global const float4 *gain, global char *dst, int ne00, int nb01, float eps)
{
    local float sums[64];
    global const float4 *x = (global const float4 *)(src + get_group_id(0) * (ulong)nb01);
    global float4 *y = (global float4 *)(dst + get_group_id(0) * (ulong)nb01);
    float4 part = 0;
    for (int i = get_local_id(0); i < ne00 / 4; i += get_local_size(0))
        part += x[i] * x[i];
    sums[get_local_id(0)] = part.s0 + part.s1 + part.s2 + part.s3;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_size(0) / 2; i > 0; i /= 2) {
        if (get_local_id(0) < i)
            sums[get_local_id(0)] += sums[get_local_id(0) + i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float scale = 1.0f / sqrt(sums[0] / ne00 + eps);
    for (int i = get_local_id(0); i < ne00 / 4; i += get_local_size(0))
        y[i] = x[i] * scale * gain[i];
}
