/* Rotary position embedding of pairs of values, stored as halves. */
//: family learning
//: size n = tiny 4, cpu 512, gpu 32768
//: range n * 32, 8
//: group 32, 1
//: read uchar src[n * 8 * 128 * 2] from 0 below 60
//: read int positions[n] from 0 below 512
//: write float dst[n * 8 * 128]
//: pass int dims = 128
//: pass float base = 10000
//: tolerance 2e-3
//: bytes 6148 * n

kernel void rope(global const half *src, global const int *positions, global float *dst, int dims, float base)
{
    int token = get_group_id(0), head = get_group_id(1);
    ulong row = ((ulong)token * get_num_groups(1) + head) * dims;
    float position = positions[token], inverse = -1.0f / dims;
    for (int i = 2 * get_local_id(0); i < dims; i += 2 * get_local_size(0)) {
        float theta = position * pow(base, inverse * i);
        float c = cos(theta), s = sin(theta);
        float x0 = vload_half(row + i, src), x1 = vload_half(row + i + 1, src);
        dst[row + i] = x0 * c - x1 * s;
        dst[row + i + 1] = x0 * s + x1 * c;
    }
}
