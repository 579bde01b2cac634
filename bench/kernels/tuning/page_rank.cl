/* A step of PageRank in which eight work-items share each vertex's edges. */
//: family graph
//: size n = tiny 256, cpu 32768, gpu 2097152
//: range n * 8
//: group 128
//: read int degrees[n] from 1 below 33
//: read int edges[n * 32] from 0 below n
//: read float ranks[n] from 0 below 1
//: write float next[n]
//: tolerance 1e-4

kernel void page_rank(global const int *degrees, global const int *edges, global const float *ranks, global float *next)
{
    local float shares[128];
    int lid = get_local_id(0), lane = lid & 7, vertex = get_global_id(0) / 8;
    float sum = 0;
    for (int e = vertex * 32 + lane; e < vertex * 32 + degrees[vertex]; e += 8)
        sum += ranks[edges[e]] / degrees[edges[e]];
    shares[lid] = sum;
    for (int span = 4; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < span)
            shares[lid] += shares[lid + span];
    }
    if (lane == 0)
        next[vertex] = 0.15f + 0.85f * shares[lid];
}
