/* Cross-correlates every pair of antennas from 4-bit complex samples. Half of the range has no pair. */
//: family signal
//: size n = tiny 1, cpu 16, gpu 2048
//: range 32, 32, n
//: group 8, 8, 1
//: read uchar voltages[n * 256 * 32] from 0 below 256
//: write int visibilities[n * 32 * 32 * 2]
//: pass int times = 256
//: bytes (256 * 32 + 33 * 16 * 8) * n

int2 unpack(uchar sample)
{
    return (int2)((sample >> 4) - 8, (sample & 15) - 8);
}

kernel void correlate_antennas(global const uchar *voltages, global int2 *visibilities, int times)
{
    int a = get_global_id(0), b = get_global_id(1), channel = get_global_id(2);
    if (a > b)
        return;
    int2 sum = 0;
    for (int t = 0; t < times; t++) {
        int2 p = unpack(voltages[(channel * times + t) * 32 + a]), q = unpack(voltages[(channel * times + t) * 32 + b]);
        sum.x = mad24(p.x, q.x, mad24(p.y, q.y, sum.x));
        sum.y = mad24(p.y, q.x, mad24(-p.x, q.y, sum.y));
    }
    visibilities[(channel * 32 + b) * 32 + a] = sum;
}
