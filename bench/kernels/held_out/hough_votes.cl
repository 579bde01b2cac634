/* Votes for lines: a group takes one angle, and counts its points' distances in local memory. */
//: family image
//: size n = tiny 512, cpu 8192, gpu 1048576
//: range 256, 180
//: group 256, 1
//: read int points[n] from 0 below 33554432
//: write int votes[180 * 2048]
//: pass int count = n
//: tolerance 2 except 0.001
//: operations float 3 * 180 * n
//: bytes 4 * n + 1474560

kernel void hough_votes(global const int *points, global int *votes, int count)
{
    local int line[2048];
    int angle = get_global_id(1), lid = get_local_id(0);
    float c, s = sincos(angle * (M_PI_F / 180), &c);
    for (int i = lid; i < 2048; i += get_local_size(0))
        line[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lid; i < count; i += get_local_size(0)) {
        int packed = points[i], x = packed & 511, y = (packed >> 16) & 511;
        atomic_inc(line + convert_int_rte(mad((float)x, c, y * s)) + 1024);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lid; i < 2048; i += get_local_size(0))
        votes[angle * 2048 + i] = line[i];
}
