#define BINS 256

/* Each group counts in local memory, where atomics are cheap, and then adds its counts to the totals once. */
kernel void histogram(global const uchar *bytes, uint count, global uint *totals)
{
    local uint bins[BINS];
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&bins[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&totals[bin], bins[bin]);
}
