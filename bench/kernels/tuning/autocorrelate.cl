/* Nine lags of each frame's autocorrelation, then linear prediction, in groups of one work-item. */
//: family signal
//: size n = tiny 4, cpu 2048, gpu 32768
//: range n
//: group 1
//: read float audio[n * 1024] from -1 below 1
//: write float coefficients[n * 8]
//: pass int length = 1024
//: tolerance 1e-3
//: operations float 2 * 9 * 1024 * n
//: bytes 4128 * n

kernel void autocorrelate(global const float *audio, global float *coefficients, int length)
{
    global const float *frame = audio + get_group_id(0) * length;
    float r[9], a[8], before[8];
    for (int lag = 0; lag <= 8; lag++) {
        float sum = 0;
        for (int i = lag; i < length; i++)
            sum += frame[i] * frame[i - lag];
        r[lag] = sum;
    }
    float error = r[0];
    for (int i = 0; i < 8; i++) {
        float k = r[i + 1];
        for (int j = 0; j < i; j++)
            k -= (before[j] = a[j]) * r[i - j];
        a[i] = k /= error;
        for (int j = 0; j < i; j++)
            a[j] -= k * before[i - 1 - j];
        error *= 1 - k * k;
    }
    for (int i = 0; i < 8; i++)
        coefficients[get_group_id(0) * 8 + i] = a[i];
}
