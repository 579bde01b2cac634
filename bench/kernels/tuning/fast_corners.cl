/* Scores corners by runs of nine on a circle of sixteen pixels, after two early tests. */
//: family image
//: size n = tiny 64, cpu 384, gpu 8192
//: range n, n
//: group 32, 4
//: read uchar image[n * n] from 0 below 256
//: write uchar scores[n * n]
//: write int found[1]
//: pass int step = n
//: pass int threshold = 90

constant char2 circle[16] = {(char2)(0, 3),  (char2)(1, 3),   (char2)(2, 2),   (char2)(3, 1),
                             (char2)(3, 0),  (char2)(3, -1),  (char2)(2, -2),  (char2)(1, -3),
                             (char2)(0, -3), (char2)(-1, -3), (char2)(-2, -2), (char2)(-3, -1),
                             (char2)(-3, 0), (char2)(-3, 1),  (char2)(-2, 2),  (char2)(-1, 3)};

kernel void fast_corners(global const uchar *image, global uchar *scores, volatile global int *found, int step,
                         int threshold)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 3 || y < 3 || x >= step - 3 || y >= step - 3)
        return;
    global const uchar *p = image + y * step + x;
    int v = p[0], bright = 0, dark = 0;
    if (abs(p[3] - v) <= threshold && abs(p[-3] - v) <= threshold)
        return;
    if (abs(p[3 * step] - v) <= threshold && abs(p[-3 * step] - v) <= threshold)
        return;
    for (int k = 0; k < 16; k++) {
        int d = p[circle[k].y * step + circle[k].x] - v;
        bright |= (d > threshold) << k;
        dark |= (d < -threshold) << k;
    }
    bright |= bright << 16;
    dark |= dark << 16;
    for (int k = 0; k < 16; k++)
        if (((bright >> k) & 511) == 511 || ((dark >> k) & 511) == 511) {
            scores[y * step + x] = popcount((bright | dark) & 0xffff);
            atomic_inc(found);
            return;
        }
}
