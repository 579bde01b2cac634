/* Ultrasound delay-and-sum over 64 elements, with interpolated 16-bit samples and an aperture that grows with depth. */
//: family signal
//: size n = tiny 16, cpu 128, gpu 2048
//: range n, n
//: read uchar echoes[64 * 2048 * 2] from 0 below 256
//: write float picture[n * n]
//: pass int elements = 64
//: pass float rate = 30
//: tolerance 2e-2

kernel void beamform(global const short *echoes, global float *picture, int elements, float rate)
{
    float x = 20.0f * get_global_id(0) / get_global_size(0), z = 2 + 20.0f * get_global_id(1) / get_global_size(1),
          sum = 0;
    for (int e = 0; e < elements; e++) {
        float dx = x - e * 0.3125f;
        if (fabs(dx) > z * 0.5f)
            continue;
        float whole, part = fract((z + sqrt(dx * dx + z * z)) * rate, &whole);
        int at = e * 2048 + (int)whole;
        sum += (0.5f + 0.5f * cospi(2 * dx / z)) * mix((float)echoes[at], (float)echoes[at + 1], part);
    }
    picture[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 20 * log10(1 + fabs(sum) / 32768);
}
