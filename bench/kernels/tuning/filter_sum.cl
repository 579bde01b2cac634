/* Filters four columns and sums a product in 64 bits, in a grid-stride loop. */
//: family database
//: size n = tiny 20000, cpu 1048576, gpu 67108864
//: range 8192
//: group 128
//: read int date[n] from 8000 below 10500
//: read uchar discount[n] from 0 below 11
//: read uchar quantity[n] from 1 below 51
//: read int price[n] from 90000 below 10000000
//: write int revenue[128]
//: pass int rows = n
//: local uchar partial[1024]

kernel void filter_sum(global const int *date, global const uchar *discount, global const uchar *quantity,
                       global const int *price, global long *revenue, int rows, local long *partial)
{
    long sum = 0;
    for (size_t i = get_global_id(0); i < rows; i += get_global_size(0))
        if (date[i] >= 8766 && date[i] < 9500 && discount[i] >= 4 && discount[i] <= 7 && quantity[i] < 24)
            sum += (long)price[i] * discount[i];
    size_t lid = get_local_id(0);
    partial[lid] = sum;
    for (size_t span = get_local_size(0) >> 1; span; span >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < span)
            partial[lid] += partial[lid + span];
    }
    if (!lid)
        revenue[get_group_id(0)] = partial[0];
}
