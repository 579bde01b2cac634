/* A 5x5 erosion of a grey image, sixteen pixels to a work-item. */
//: family image
//: size n = tiny 128, cpu 2048, gpu 16384
//: range n / 16, n
//: read uchar padded[n * n * 1.125] from 0 below 256
//: write uchar dst[n * n]
//: pass int src_step = n * 1.0625
//: pass int dst_step = n
//: bytes 2 * n * n

kernel void erode(global const uchar *padded, global uchar *dst, int src_step, int dst_step)
{
    int x = get_global_id(0) * 16, y = get_global_id(1);
    uchar16 least = (uchar16)(255);
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++)
            least = min(least, vload16(0, padded + mad24(y + j, src_step, x + i)));
    vstore16(least, 0, dst + mad24(y, dst_step, x));
}
