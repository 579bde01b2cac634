/* The Lomb-Scargle power at each frequency, for samples (time, value) that were taken at uneven times. */
//: family signal
//: size bins = tiny 100, cpu 4096, gpu 524288
//: size count = tiny 50, cpu 750, gpu 1500
//: tolerance 1e-2 except 1e-3

__kernel void periodogram(__global const float2 *samples, __global float *powers, int count, float frequency_step)
{
    int bin = get_global_id(0);
    float omega = 2.0f * M_PI_F * frequency_step * (bin + 1);
    float yc = 0.0f, ys = 0.0f, cc = 0.0f, cs = 0.0f;
    for (int i = 0; i < count; i++) {
        float c, s = sincos(omega * samples[i].x, &c);
        yc += samples[i].y * c;
        ys += samples[i].y * s;
        cc += c * c;
        cs += c * s;
    }
    float ss = count - cc;
    float phase = 0.5f * atan2(2.0f * cs, cc - ss);
    float c = cos(phase), s = sin(phase);
    powers[bin] = 0.5f * (pown(c * yc + s * ys, 2) / (c * c * cc + 2.0f * c * s * cs + s * s * ss) +
                          pown(c * ys - s * yc, 2) / (c * c * ss - 2.0f * c * s * cs + s * s * cc));
}
