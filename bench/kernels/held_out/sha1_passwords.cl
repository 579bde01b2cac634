/* Hashes passwords of different lengths, packed byte by byte into a private block. */
//: family cryptography
//: size n = tiny 256, cpu 32768, gpu 4194304
//: range n
//: group 128
//: read uchar words[n * 32] from 32 below 127
//: read int lengths[n] from 4 below 28
//: write int digests[n * 5]
//: bytes 56 * n

kernel void sha1_passwords(global const uchar *words, global const int *lengths, global uint *digests)
{
    uint gid = get_global_id(0), w[16] = {0}, length = lengths[gid];
    for (uint i = 0; i < length; i++)
        w[i / 4] |= (uint)words[gid * 32 + i] << (24 - 8 * (i & 3));
    w[length / 4] |= 0x80u << (24 - 8 * (length & 3));
    w[15] = length * 8;
    uint h[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    uint a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
#pragma unroll
    for (int i = 0; i < 80; i++) {
        if (i >= 16)
            w[i & 15] = rotate(w[(i - 3) & 15] ^ w[(i - 8) & 15] ^ w[(i - 14) & 15] ^ w[i & 15], 1u);
        uint f = i < 20   ? bitselect(d, c, b) + 0x5a827999
                 : i < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                 : i < 60 ? bitselect(b, c, b ^ d) + 0x8f1bbcdc
                          : (b ^ c ^ d) + 0xca62c1d6;
        uint t = rotate(a, 5u) + f + e + w[i & 15];
        e = d, d = c, c = rotate(b, 30u), b = a, a = t;
    }
    vstore4((uint4)(a, b, c, d) + vload4(0, h), 0, digests + gid * 5);
    digests[gid * 5 + 4] = e + h[4];
}
