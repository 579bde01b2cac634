/* Packed three-byte pixels to HSV in fixed point, with division tables, four rows to a work-item. */
//: family image
//: size n = tiny 32, cpu 1024, gpu 8192
//: range n, n / 4
//: read uchar src[n * n * 3] from 0 below 256
//: pass int step = n * 3
//: write uchar dst[n * n * 3]
//: pass int rows = n
//: pass int cols = n
//: read int sdiv[256] from 0 below 4096
//: read int hdiv[256] from 0 below 480
//: bytes 6 * n * n + 2048

kernel void rgb_to_hsv(global const uchar *src, int step, global uchar *dst, int rows, int cols, constant int *sdiv,
                       constant int *hdiv)
{
    int x = get_global_id(0), y = get_global_id(1) * 4;
    if (x >= cols)
        return;
    int index = mad24(y, step, x * 3);
#pragma unroll
    for (int cy = 0; cy < 4; ++cy)
        if (y < rows) {
            uchar3 pixel = vload3(0, src + index);
            int b = pixel.x, g = pixel.y, r = pixel.z;
            int v = max(max(b, g), r), diff = v - min(min(b, g), r);
            int vr = v == r ? -1 : 0, vg = v == g ? -1 : 0;
            int s = mad24(diff, sdiv[v], 1 << 11) >> 12;
            int h = (vr & (g - b)) + (~vr & ((vg & mad24(diff, 2, b - r)) + (~vg & mad24(4, diff, r - g))));
            h = mad24(h, hdiv[diff], 1 << 11) >> 12;
            h += h < 0 ? 180 : 0;
            dst[index] = convert_uchar_sat(h);
            dst[index + 1] = (uchar)s;
            dst[index + 2] = (uchar)v;
            ++y;
            index += step;
        }
}
