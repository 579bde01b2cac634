/* A cascade of biquad filters on each of many audio channels, whose samples are interleaved. */
//: family signal
//: size channels = tiny 40, cpu 1000, gpu 100000
//: size length = tiny 64, cpu 2048, gpu 256
//: tolerance 1e-4
//: operations float 6 * 9 * channels * length
//: bytes 8 * channels * length

#define SECTIONS 6

struct biquad {
    float b0, b1, b2, a1, a2;
};

kernel void equaliser(global const float *input, constant struct biquad *filters, global float *output, uint channels,
                      uint length)
{
    uint channel = get_global_id(0);
    float z1[SECTIONS] = {0}, z2[SECTIONS] = {0};
    for (uint t = 0; t < length; t++) {
        float x = input[t * channels + channel];
        for (int s = 0; s < SECTIONS; s++) {
            float y = filters[s].b0 * x + z1[s];
            z1[s] = filters[s].b1 * x - filters[s].a1 * y + z2[s];
            z2[s] = filters[s].b2 * x - filters[s].a2 * y;
            x = y;
        }
        output[t * channels + channel] = clamp(x, -1.0f, 1.0f);
    }
}
