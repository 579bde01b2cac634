/* Enlarges a grey image with bicubic weights kept in private arrays. */
//: family image
//: size n = tiny 32, cpu 512, gpu 8192
//: range n, n
//: read uchar src[n * n] from 0 below 256
//: write uchar dst[n * n]
//: pass int side = n
//: pass float scale = 0.625
//: tolerance 1
//: operations float 70 * n * n
//: bytes (1 + 0.625 * 0.625) * n * n

void cubic(float t, float *c)
{
    const float a = -0.75f;
    c[0] = ((a * (t + 1) - 5 * a) * (t + 1) + 8 * a) * (t + 1) - 4 * a;
    c[1] = ((a + 2) * t - (a + 3)) * t * t + 1;
    c[2] = ((a + 2) * (1 - t) - (a + 3)) * (1 - t) * (1 - t) + 1;
    c[3] = 1 - c[0] - c[1] - c[2];
}

kernel void resize_cubic(global const uchar *src, global uchar *dst, int side, float scale)
{
    int dx = get_global_id(0), dy = get_global_id(1);
    if (dx >= side || dy >= side)
        return;
    float fx = (dx + 0.5f) * scale - 0.5f, fy = (dy + 0.5f) * scale - 0.5f, wx[4], wy[4], sum = 0;
    int sx = convert_int_rtn(fx), sy = convert_int_rtn(fy);
    cubic(fx - sx, wx);
    cubic(fy - sy, wy);
    for (int j = 0; j < 4; j++) {
        global const uchar *row = src + clamp(sy + j - 1, 0, side - 1) * side;
        for (int i = 0; i < 4; i++)
            sum = fma(row[clamp(sx + i - 1, 0, side - 1)], wx[i] * wy[j], sum);
    }
    dst[dy * side + dx] = convert_uchar_sat_rte(sum);
}
