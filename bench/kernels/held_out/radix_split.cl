/* Sorts each group's 512 keys by one 4-bit digit, with counters for each work-item in local memory. */
//: family database
//: size n = tiny 1024, cpu 1048576, gpu 16777216
//: range n / 8
//: group 64
//: read int keys[n] from 0 below 2147483647
//: write int sorted[n]
//: pass int shift = 8
//: bytes 8 * n

kernel void radix_split(global const uint *keys, global uint *sorted, int shift)
{
    local ushort counts[16 * 64], totals[16];
    uint lid = get_local_id(0), mine[8];
    for (int d = 0; d < 16; d++)
        counts[d * 64 + lid] = 0;
    for (int i = 0; i < 8; i++) {
        mine[i] = keys[get_global_id(0) * 8 + i];
        counts[(mine[i] >> shift & 15) * 64 + lid]++;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < 16) {
        ushort sum = 0;
        for (int i = 0; i < 64; i++) {
            ushort count = counts[lid * 64 + i];
            counts[lid * 64 + i] = sum;
            sum += count;
        }
        totals[lid] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 0, before = 0; d < 16; before += totals[d++])
        counts[d * 64 + lid] += before;
    for (int i = 0; i < 8; i++)
        sorted[get_group_id(0) * 512 + counts[(mine[i] >> shift & 15) * 64 + lid]++] = mine[i];
}
