#define BINS 256

/* Each group counts in local memory, where atomics are cheap, and then adds its counts to the totals once. */
kernel void histogram(global const uchar *bytes, uint count, global uint *totals)
{
    local uint bins[BINS];
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    /* A group walks through one stretch of the input, which suits both a GPU's warps and a CPU's cache. */
    uint share = (count + get_num_groups(0) - 1) / get_num_groups(0);
    uint start = get_group_id(0) * share, end = min(start + share, count);
    for (uint i = start + get_local_id(0); i < end; i += get_local_size(0))
        atomic_inc(&bins[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&totals[bin], bins[bin]);
}
