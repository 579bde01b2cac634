/* A separable 5-tap blur of RGBA bytes through a local tile, in 16-bit arithmetic. */
//: family image
//: size n = tiny 32, cpu 768, gpu 8192
//: range n, n
//: group 16, 16
//: read uchar src[n * n * 4] from 0 below 256
//: write uchar dst[n * n * 4]
//: pass int cols = n
//: pass int rows = n
//: bytes 8 * n * n

#define REFLECT(i, n) ((i) < 0 ? -(i) : (i) >= (n) ? 2 * (n) - 2 - (i) : (i))

kernel void gaussian_bytes(global const uchar4 *src, global uchar4 *dst, int cols, int rows)
{
    local ushort4 lines[20][16];
    int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), top = get_group_id(1) * 16 - 2;
    for (int j = ly; j < 20; j += 16) {
        global const uchar4 *row = src + REFLECT(top + j, rows) * cols;
        ushort4 sum = convert_ushort4(row[x]) * (ushort)6;
        sum += (convert_ushort4(row[REFLECT(x - 1, cols)]) + convert_ushort4(row[REFLECT(x + 1, cols)])) * (ushort)4;
        lines[j][lx] = sum + convert_ushort4(row[REFLECT(x - 2, cols)]) + convert_ushort4(row[REFLECT(x + 2, cols)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ushort4 sum = lines[ly][lx] + lines[ly + 4][lx] + (lines[ly + 1][lx] + lines[ly + 3][lx]) * (ushort)4 +
                  lines[ly + 2][lx] * (ushort)6;
    dst[mad24((int)get_global_id(1), cols, x)] = convert_uchar4_sat((sum + (ushort)128) >> (ushort)8);
}
