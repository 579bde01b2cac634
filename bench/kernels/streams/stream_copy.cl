/* A plain copy that touches n bytes, for the memory's peak. */
//: size n = tiny 65536, cpu 16777216, gpu 268435456
//: range n / 32
//: group 256
//: read int from[n / 8] from 1 below 1000
//: write int to[n / 8]
kernel void stream_copy(global const int *restrict from, global int *restrict to)
{
    size_t first = get_group_id(0) * 1024 + get_local_id(0);
#pragma unroll
    for (int row = 0; row < 4; row++)
        to[first + row * 256] = from[first + row * 256];
}
