/* A running total within each group of 16. */
kernel void barriers_in_loops(global uint *out, global const uint *in)
{
    local uint totals[16];
    uint i = get_local_id(0);
    totals[i] = in[get_global_id(0)];
    for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint earlier = i >= distance ? totals[i - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[i] += earlier;
    }
    out[get_global_id(0)] = totals[i];
}
