/* Without fused multiply-adds, every device rounds as the host does, so the counts can be compared exactly. */
#pragma OPENCL FP_CONTRACT OFF

kernel void mandelbrot(global int *counts, float left, float top, float step, int limit)
{
    int column = get_global_id(0), row = get_global_id(1);
    float2 c = (float2)(left + column * step, top + row * step);
    float2 z = 0;
    int count = 0;
    while (count < limit && z.x * z.x + z.y * z.y <= 4) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        count++;
    }
    counts[row * get_global_size(0) + column] = count;
}
