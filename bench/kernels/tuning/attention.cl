/* Causal attention with a running softmax. Each work-item holds a query and its output in private arrays. */
//: family learning
//: size n = tiny 64, cpu 256, gpu 2048
//: range n, 8
//: group 32, 1
//: read float q[n * 8 * 32] from -1 below 1
//: read float k[n * 8 * 32] from -1 below 1
//: read float v[n * 8 * 32] from -1 below 1
//: write float o[n * 8 * 32]
//: pass int n = n
//: tolerance 1e-3
//: operations float 8 * 4 * 32 * n * (n + 1) / 2
//: bytes 4096 * n

#define D 8

kernel void attention(global const float4 *q, global const float4 *k, global const float4 *v, global float4 *o, int n)
{
    local float4 keys[32][D], values[32][D];
    int tid = get_local_id(0), row = get_global_id(0), base = get_global_id(1) * n;
    float4 query[D], acc[D];
    for (int d = 0; d < D; d++) {
        query[d] = q[(base + row) * D + d];
        acc[d] = 0;
    }
    float top = -1e30f, total = 0;
    for (int start = 0; start <= get_group_id(0) * 32; start += 32) {
        for (int i = tid; i < 32 * D; i += 32) {
            keys[i / D][i % D] = k[(base + start) * D + i];
            values[i / D][i % D] = v[(base + start) * D + i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 32; j++) {
            if (start + j > row)
                continue;
            float4 sum = 0;
            for (int d = 0; d < D; d++)
                sum = mad(query[d], keys[j][d], sum);
            float score = (sum.x + sum.y + sum.z + sum.w) * 0.176777f, next = max(top, score);
            float p = exp(score - next), fade = exp(top - next);
            for (int d = 0; d < D; d++)
                acc[d] = acc[d] * fade + p * values[j][d];
            total = total * fade + p;
            top = next;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int d = 0; d < D; d++)
        o[(base + row) * D + d] = acc[d] / total;
}
