/* Histograms of gradient directions, one 8x8 cell to a work-item, in a private array. */
//: family image
//: size n = tiny 64, cpu 512, gpu 8192
//: range n / 8, n / 8
//: group 8, 2
//: read uchar image[n * n] from 0 below 256
//: write float cells[n * n / 64 * 9]
//: pass int side = n
//: tolerance 1e-3
//: bytes 1.5625 * n * n

kernel void gradient_cells(global const uchar *image, global float *cells, int side)
{
    float bins[9] = {0};
    for (int j = 0; j < 8; j++)
        for (int i = 0; i < 8; i++) {
            int x = get_global_id(0) * 8 + i, y = get_global_id(1) * 8 + j;
            float dx = image[y * side + min(x + 1, side - 1)] - image[y * side + max(x - 1, 0)];
            float dy = image[min(y + 1, side - 1) * side + x] - image[max(y - 1, 0) * side + x];
            float size = hypot(dx, dy), angle = (atan2(dy, dx) + 2 * M_PI_F) * (9 / M_PI_F) - 0.5f;
            int bin = (int)floor(angle);
            angle -= bin;
            bins[bin % 9] += size * (1 - angle);
            bins[(bin + 1) % 9] += size * angle;
        }
    float norm = 1;
    for (int b = 0; b < 9; b++)
        norm += bins[b] * bins[b];
    for (int b = 0; b < 9; b++)
        cells[(get_global_id(1) * get_global_size(0) + get_global_id(0)) * 9 + b] = bins[b] * rsqrt(norm);
}
