#define BINS 256

/* The mask comes from the host, so a compiler cannot see that the additions share a counter, and merge them. */
kernel void in_global(global uint *counters, uint rounds, uint mask)
{
    for (uint round = 0; round < rounds; round++)
        atomic_inc(&counters[(get_global_id(0) * rounds + round) & mask]);
}

void clear_bins(local uint *bins)
{
    for (uint i = get_local_id(0); i < BINS; i += get_local_size(0))
        bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

void add_bins(global uint *counters, local uint *bins)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < BINS; i += get_local_size(0))
        atomic_add(&counters[i], bins[i]);
}

kernel void in_local(global uint *counters, uint rounds, uint mask)
{
    local uint bins[BINS];
    clear_bins(bins);
    for (uint round = 0; round < rounds; round++)
        atomic_inc(&bins[(get_local_id(0) + round) & mask]);
    add_bins(counters, bins);
}

kernel void histogram(global uint *counters, global const uint *words, uint rounds)
{
    local uint bins[BINS];
    clear_bins(bins);
    global const uint *first = words + get_group_id(0) * get_local_size(0) * rounds + get_local_id(0);
    for (uint round = 0; round < rounds; round++) {
        uint word = first[round * get_local_size(0)];
        atomic_inc(&bins[word & 255]);
        atomic_inc(&bins[word >> 8 & 255]);
        atomic_inc(&bins[word >> 16 & 255]);
        atomic_inc(&bins[word >> 24]);
    }
    add_bins(counters, bins);
}
