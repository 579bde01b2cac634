/* For each pixel of the left view, the shift at which a window of the right view differs least. */
//: family image
//: size height = tiny 36, cpu 240, gpu 2400
//: bytes 3 * height * height * 4 / 3

#define RADIUS 2

__kernel void stereo_match(__global const unsigned char *left, __global const unsigned char *right,
                           __global unsigned char *disparities, int width, int height, int most_disparity)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < RADIUS || y < RADIUS || x >= width - RADIUS || y >= height - RADIUS)
        return;
    unsigned best_cost = UINT_MAX;
    int best = 0;
    for (int d = 0; d < most_disparity && x - d >= RADIUS; d++) {
        unsigned cost = 0;
        for (int j = -RADIUS; j <= RADIUS; j++)
            for (int i = -RADIUS; i <= RADIUS; i++)
                cost += abs_diff(left[(y + j) * width + x + i], right[(y + j) * width + x + i - d]);
        if (cost < best_cost) {
            best_cost = cost;
            best = d;
        }
    }
    disparities[y * width + x] = best;
}
