/* Probes an open-addressed table, two-thirds full, and sums the payloads that match. */
//: family database
//: size n = tiny 1024, cpu 131072, gpu 16777216
//: range n
//: group 256
//: read int keys[n] from 0 below 96
//: read int table[262144 * 2] from -48 below 96
//: write int sums[n]
//: pass int mask = 262143

kernel void hash_probe(global const int *keys, global const int2 *table, global int *sums, uint mask)
{
    uint row = get_global_id(0);
    int key = keys[row], sum = 0;
    uint slot = (((ulong)key << 32 | row) * 0x9e3779b97f4a7c15UL) >> 40;
    for (;; slot++) {
        int2 entry = table[slot & mask];
        if (entry.x < 0)
            break;
        if (entry.x == key)
            sum += entry.y;
    }
    sums[row] = sum;
}
