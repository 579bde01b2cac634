/* Decodes blocks of 4-bit adaptive audio to shorts, one block to a work-item. */
//: family signal
//: size n = tiny 32, cpu 8192, gpu 262144
//: range n
//: group 16
//: read uchar codes[n * 128] from 0 below 256
//: read int steps[89] from 7 below 3000
//: write int pcm[n * 128]
//: bytes 640 * n + 356

constant int moves[8] = {-1, -1, -1, -1, 2, 4, 6, 8};
typedef struct {
    int predicted, index;
} State;

short expand(State *s, constant int *steps, uchar code)
{
    int step = steps[s->index], delta = step >> 3;
    if (code & 4)
        delta += step;
    if (code & 2)
        delta += step >> 1;
    if (code & 1)
        delta += step >> 2;
    s->predicted = clamp(code & 8 ? s->predicted - delta : s->predicted + delta, -32768, 32767);
    s->index = clamp(s->index + moves[code & 7] - 2, 0, 88);
    return s->predicted;
}

kernel void adpcm_decode(global const uchar *codes, constant int *steps, global short *pcm)
{
    State s = {0, 20};
    codes += get_global_id(0) * 128;
    pcm += get_global_id(0) * 256;
    for (int i = 0; i < 128; i++) {
        uchar pair = *codes++;
        *pcm++ = expand(&s, steps, pair & 15);
        *pcm++ = expand(&s, steps, pair >> 4);
    }
}
