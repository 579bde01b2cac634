/* The Keccak permutation on 25 words of 64 bits, with its rotations in tables. */
//: family cryptography
//: size n = tiny 128, cpu 32768, gpu 1048576
//: range n
//: group 64
//: read int messages[n * 8] from 0 below 2147483647
//: read int constants[48] from 0 below 2147483647
//: write int digests[n * 8]
//: bytes 64 * n + 192

constant uint turns[24] = {1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 2, 14, 27, 41, 56, 8, 25, 43, 62, 18, 39, 61, 20, 44};
constant uint places[24] = {10, 7, 11, 17, 18, 3, 5, 16, 8, 21, 24, 4, 15, 23, 19, 13, 12, 2, 20, 14, 22, 9, 6, 1};

kernel void keccak(global const ulong *messages, constant ulong *constants, global ulong *digests)
{
    ulong s[25] = {0}, c[5];
    for (int i = 0; i < 4; i++)
        s[i] = messages[get_global_id(0) * 4 + i];
    s[4] = 1;
    s[16] = 1UL << 63;
    for (int round = 0; round < 24; round++) {
        for (int i = 0; i < 5; i++)
            c[i] = s[i] ^ s[i + 5] ^ s[i + 10] ^ s[i + 15] ^ s[i + 20];
#pragma unroll
        for (int i = 0; i < 25; i++)
            s[i] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1UL);
        ulong carried = s[1];
#pragma unroll
        for (int i = 0; i < 24; i++) {
            ulong next = s[places[i]];
            s[places[i]] = rotate(carried, (ulong)turns[i]);
            carried = next;
        }
#pragma unroll
        for (int j = 0; j < 25; j += 5) {
            for (int i = 0; i < 5; i++)
                c[i] = s[j + i];
            for (int i = 0; i < 5; i++)
                s[j + i] = bitselect(c[i] ^ c[(i + 2) % 5], c[i], c[(i + 1) % 5]);
        }
        s[0] ^= constants[round];
    }
    for (int i = 0; i < 4; i++)
        digests[get_global_id(0) * 4 + i] = s[i];
}
