/* Unfolds padded patches into columns, with every size an argument. */
//: family learning
//: size n = tiny 16, cpu 64, gpu 512
//: range n, n * 16
//: group 8, 8
//: pass int height = n
//: pass int width = n
//: pass int channels = 16
//: pass int window = 5
//: pass int pad = 2
//: pass int stride = 1
//: read float image[n * n * 16] from -1 below 1
//: write float columns[n * n * 16 * 25]
//: bytes 1664 * n * n

kernel void im2col(int height, int width, int channels, int window, int pad, int stride,
                   global const float *restrict image, global float *columns)
{
    const int w_id = get_global_id(0), h_id = (int)get_global_id(1) % height, c_id = (int)get_global_id(1) / height;
    if (h_id >= height || w_id >= width || c_id >= channels)
        return;
    for (int kh = 0; kh < window; ++kh)
        for (int kw = 0; kw < window; ++kw) {
            const int h = -pad + kh + stride * h_id, w = -pad + kw + stride * w_id;
            float value = 0;
            if (h >= 0 && h < height && w >= 0 && w < width)
                value = image[w + width * (h + height * c_id)];
            columns[w_id + width * h_id + (kw + window * kh + c_id * window * window) * width * height] = value;
        }
}
