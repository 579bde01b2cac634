/* Sums a radio telescope's byte channels, each at its delay, for 32 trial dispersions. */
//: family signal
//: size n = tiny 1024, cpu 4096, gpu 262144
//: range n, 32
//: group 32, 8
//: read uchar samples[n * 2 * 128] from 0 below 256
//: read float delays[128] from 0 below 30
//: write float series[n * 32]
//: pass int stride = n * 2
//: pass int channels = 128
//: bytes (128 + 4 * 32) * n

kernel void dedisperse(global const uchar *samples, constant float *delays, global float *series, int stride,
                       int channels)
{
    uint t = get_group_id(0) * get_local_size(0) + get_local_id(0),
         trial = get_group_id(1) * get_local_size(1) + get_local_id(1);
    uint sum = 0;
    for (int c = 0; c < channels; c++)
        sum += samples[c * stride + t + (uint)(delays[c] * trial)];
    series[trial * get_global_size(0) + t] = sum;
}
