/* A quantised dense layer: byte products summed in integers, then scaled by a 64-bit product. */
//: family learning
//: size n = tiny 4, cpu 128, gpu 8192
//: range 256, n
//: read uchar input[n * 512] from 0 below 256
//: read uchar weights[256 * 512] from 0 below 256
//: read int multipliers[256] from 100000000 below 2000000000
//: write uchar output[n * 256]
//: pass int depth = 512
//: bytes 768 * n + 132096

kernel void int8_dense(global const uchar *input, global const char *weights, global const int *multipliers,
                       global uchar *output, int depth)
{
    int unit = get_global_id(0), sample = get_global_id(1);
    int4 acc = 0;
    for (int k = 0; k < depth; k += 4) {
        short4 a = convert_short4(vload4(0, input + sample * depth + k)) - (short)128;
        short4 w = convert_short4(vload4(0, weights + unit * depth + k));
        acc += convert_int4(a) * convert_int4(w);
    }
    long scaled = (long)(acc.x + acc.y + acc.z + acc.w) * multipliers[unit];
    output[sample * get_global_size(0) + unit] = convert_uchar_sat((int)((scaled + (1L << 40)) >> 41) + 128);
}
