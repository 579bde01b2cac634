/* A matrix of 4-bit blocks, each with a half scale, times a vector. One group sums each row. */
//: family learning
//: size n = tiny 8, cpu 2048, gpu 65536
//: range n * 32
//: group 32
//: read uchar x[n * 64 * 18] from 0 below 56
//: read float y[2048] from -1 below 1
//: write float dst[n]
//: pass int ncols = 2048
//: local uchar tmp[128]
//: tolerance 1e-3
//: operations float 2 * 2048 * n
//: bytes 1156 * n + 8192

typedef struct {
    ushort scale;
    uchar nibbles[16];
} block_q4;

kernel void q4_matvec(global const block_q4 *x, global const float *y, global float *dst, int ncols, local float *tmp)
{
    const int row = get_group_id(0), tid = get_local_id(0), size = get_local_size(0);
    tmp[tid] = 0;
    for (int col = 2 * tid; col < ncols; col += 2 * size) {
        const int ib = (row * ncols + col) / 32, iqs = (col % 32) / 2, iybs = col - col % 32;
        const float d = vload_half(0, (global const half *)&x[ib].scale);
        const uchar q = x[ib].nibbles[iqs];
        tmp[tid] += ((q & 15) - 8) * d * y[iybs + iqs];
        tmp[tid] += ((q >> 4) - 8) * d * y[iybs + iqs + 16];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = size / 2; s > 0; s >>= 1) {
        if (tid < s)
            tmp[tid] += tmp[tid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (tid == 0)
        dst[row] = tmp[0];
}
