/* Unpacks an 11-bit column and aggregates it by a byte key. Each group is one work-item with a chunk of its own. */
//: family database
//: size n = tiny 32768, cpu 1048576, gpu 16777216
//: range n / 16384
//: group 1
//: read int packed[n / 2] from 0 below 2147483647
//: read uchar keys[n] from 0 below 32
//: write int totals[n / 16384 * 32 * 3]
//: pass int bits = 11
//: pass int chunk = 16384
//: bytes (1 + 11 / 8) * n

typedef struct {
    uint count, sum, most;
} Total;

kernel void unpack_group(global const uint *packed, global const uchar *keys, global Total *totals, int bits, int chunk)
{
    Total mine[32];
    for (int k = 0; k < 32; k++)
        mine[k] = (Total){0, 0, 0};
    for (uint row = get_global_id(0) * chunk, end = row + chunk; row < end; row++) {
        uint at = row * bits;
        uint value = (upsample(packed[at / 32 + 1], packed[at / 32]) >> at % 32) & ((1u << bits) - 1);
        Total *t = &mine[keys[row]];
        t->count++;
        t->sum += value;
        t->most = max(t->most, value);
    }
    for (int k = 0; k < 32; k++)
        totals[get_global_id(0) * 32 + k] = mine[k];
}
