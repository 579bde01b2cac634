/* Removes a carrier's drift, and gives each 16-QAM symbol's four bits a likelihood in a byte. */
//: family signal
//: size n = tiny 512, cpu 131072, gpu 16777216
//: range n
//: group 256
//: read float symbols[n * 2] from -4 below 4
//: write uchar bits[n * 4]
//: pass float drift = 0.0001
//: pass float gain = 3
//: tolerance 1
//: bytes 12 * n

kernel void soft_demodulate(global const float2 *symbols, global uchar4 *bits, float drift, float gain)
{
    uint i = get_global_id(0);
    float phase = fmod(drift * i, 2 * M_PI_F), zero[4], one[4];
    float2 s = symbols[i];
    s = (float2)(s.x * cos(phase) + s.y * sin(phase), s.y * cos(phase) - s.x * sin(phase));
    for (int b = 0; b < 4; b++)
        zero[b] = one[b] = INFINITY;
    for (int point = 0; point < 16; point++) {
        float2 d = s - (float2)(2 * (point & 3) - 3, 2 * (point >> 2) - 3);
        int code = point ^ ((point >> 1) & 5);
        for (int b = 0; b < 4; b++)
            if (code >> b & 1)
                one[b] = fmin(one[b], dot(d, d));
            else
                zero[b] = fmin(zero[b], dot(d, d));
    }
    bits[i] = convert_uchar4_sat_rte((vload4(0, zero) - vload4(0, one)) * gain + 128);
}
