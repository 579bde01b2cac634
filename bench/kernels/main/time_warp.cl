/* The dynamic time warping distance between a query and each window of a long series, both normalised. */
//: family signal
//: size windows = tiny 64, cpu 6144, gpu 1048576
//: tolerance 1e-4
//: operations float (48 * 48 * 2 + 48 * 7) * windows
//: bytes 20 * windows

#define LENGTH 48

__kernel void time_warp(__global const float *series, __constant float *query, __global float *distances, int hop)
{
    __global const float *window = series + get_global_id(0) * hop;
    float mean = 0, squares = 0;
    for (int i = 0; i < LENGTH; i++)
        mean += window[i] / LENGTH;
    for (int i = 0; i < LENGTH; i++)
        squares += (window[i] - mean) * (window[i] - mean);
    float scale = rsqrt(squares / LENGTH);

    float row[LENGTH];
    for (int j = 0; j < LENGTH; j++)
        row[j] = INFINITY;
    for (int i = 0; i < LENGTH; i++) {
        float value = (window[i] - mean) * scale;
        float diagonal = i == 0 ? 0 : INFINITY, left = INFINITY;
        for (int j = 0; j < LENGTH; j++) {
            left = fabs(value - query[j]) + fmin(diagonal, fmin(left, row[j]));
            diagonal = row[j];
            row[j] = left;
        }
    }
    distances[get_global_id(0)] = row[LENGTH - 1];
}
