/* The min-plus product at the heart of blocked all-pairs shortest paths, which also records the vertex between. */
//: family graph
//: size n = tiny 32, cpu 256, gpu 2048
//: range n, n
//: group 16, 16
//: read int cost[n * n] from 1 below 10000
//: write int shorter[n * n]
//: write int via[n * n]
//: pass int n = n
//: bytes 12 * n * n

kernel void floyd_tiles(global const int *cost, global int *shorter, global int *via, int n)
{
    local int from[16][17], to[16][17];
    int tx = get_local_id(0), ty = get_local_id(1), x = get_group_id(0) * 16 + tx, y = get_group_id(1) * 16 + ty;
    int best = cost[y * n + x], between = -1;
    for (int block = 0; block < n; block += 16) {
        from[ty][tx] = cost[y * n + block + tx];
        to[ty][tx] = cost[(block + ty) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) {
            int path = from[ty][k] + to[k][tx];
            if (path < best) {
                best = path;
                between = block + k;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    shorter[y * n + x] = best;
    via[y * n + x] = between;
}
