/* Max pooling that also records where each maximum was, with a flat index taken apart by division. */
//: family learning
//: size n = tiny 1, cpu 64, gpu 4096
//: range n * 56 * 56
//: read float bottom[n * 112 * 112] from -1 below 1
//: write float top[n * 56 * 56]
//: write int mask[n * 56 * 56]
//: pass int side = 112
//: pass int pooled = 56
//: pass int window = 3
//: pass int stride = 2
//: bytes 75264 * n

kernel void max_pool(global const float *bottom, global float *top, global int *mask, int side, int pooled, int window,
                     int stride)
{
    int index = get_global_id(0);
    int pw = index % pooled, ph = (index / pooled) % pooled, plane = index / pooled / pooled;
    int hstart = ph * stride - 1, wstart = pw * stride - 1;
    int hend = min(hstart + window, side), wend = min(wstart + window, side);
    hstart = max(hstart, 0);
    wstart = max(wstart, 0);
    float best = -FLT_MAX;
    int where = -1;
    global const float *slice = bottom + plane * side * side;
    for (int h = hstart; h < hend; ++h)
        for (int w = wstart; w < wend; ++w)
            if (slice[h * side + w] > best) {
                where = h * side + w;
                best = slice[where];
            }
    top[index] = best;
    mask[index] = where;
}
