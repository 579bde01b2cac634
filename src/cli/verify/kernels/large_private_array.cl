#define WORDS 6000

/* The whole array lives across the barrier. */
kernel void large_private_array(global uint *out, uint step)
{
    local uint start;
    uint words[WORDS], i = get_local_id(0), total = 0;
    for (uint at = 0; at < WORDS; at++)
        words[at * step % WORDS] = at + i;
    if (i == 0)
        start = step;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = start; at < WORDS; at += 100)
        total += words[at] - i;
    if (i == get_local_size(0) - 1)
        out[0] = total;
}
