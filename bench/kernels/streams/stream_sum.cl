/* Reads fifteen words for each that it writes, n bytes in all, for the memory's peak. */
//: size n = tiny 65536, cpu 16777216, gpu 268435456
//: range n / 64
//: group 64
//: read int from[n / 64 * 15] from 1 below 1000
//: write int sums[n / 64]
kernel void stream_sum(global const int *from, global int *sums)
{
    size_t first = get_group_id(0) * 15 * 64 + get_local_id(0);
    int sum = 0;
#pragma unroll
    for (int row = 0; row < 15; row++)
        sum += from[first + row * 64];
    sums[get_global_id(0)] = sum;
}
