/* The similarity of each pair of vertices, from adjacency rows of 1024 bits. */
//: family graph
//: size n = tiny 32, cpu 384, gpu 4096
//: range n, n
//: read uchar rows[n * 128] from 0 below 256
//: write float similarity[n * n]
//: pass int words = 16
//: tolerance 1e-5
//: bytes 4 * n * n + 128 * n

kernel void jaccard_bits(global const ulong *rows, global float *similarity, int words)
{
    size_t a = get_global_id(0), b = get_global_id(1);
    uint both = 0, either = 0;
    for (int w = 0; w < words; w++) {
        ulong p = rows[a * words + w], q = rows[b * words + w];
        both += popcount(p & q);
        either += popcount(p | q);
    }
    similarity[b * get_global_size(0) + a] = either ? (float)both / either : 0;
}
