/* Ten rounds of a table-driven block cipher in counter mode, with the table copied to local memory. */
//: family cryptography
//: size n = tiny 512, cpu 65536, gpu 8388608
//: range n
//: group 256
//: read int table[256] from -2147483647 below 2147483647
//: read int keys[44] from -2147483647 below 2147483647
//: read int plain[n * 4] from 0 below 2147483647
//: write int cipher[n * 4]
//: bytes 32 * n + 1200

#define COLUMN(a, b, c, d)                                                                                             \
    (t[a >> 24] ^ rotate(t[(b >> 16) & 255], 24u) ^ rotate(t[(c >> 8) & 255], 16u) ^ rotate(t[d & 255], 8u))

kernel void aes_tables(global const uint *table, constant uint4 *keys, global const uint4 *plain, global uint4 *cipher)
{
    local uint t[256];
    t[get_local_id(0)] = table[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 s = (uint4)(1, 2, 3, get_global_id(0)) ^ keys[0];
    for (int round = 1; round <= 10; round++)
        s = (uint4)(COLUMN(s.x, s.y, s.z, s.w), COLUMN(s.y, s.z, s.w, s.x), COLUMN(s.z, s.w, s.x, s.y),
                    COLUMN(s.w, s.x, s.y, s.z)) ^
            keys[round];
    cipher[get_global_id(0)] = plain[get_global_id(0)] ^ s;
}
