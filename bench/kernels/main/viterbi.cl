/* Decodes a convolutional code of rate 1/2 from soft symbols: a work-group for a frame, and a work-item for a state. */
//: family signal
//: size frames = tiny 3, cpu 512, gpu 65536
//: bytes 3 * 192 * frames

#define STATES 64
#define FRAME_BITS 192

int branch_cost(uint shift_register, uchar2 symbol)
{
    return (popcount(shift_register & 0171) & 1 ? 255 - symbol.x : symbol.x) +
           (popcount(shift_register & 0133) & 1 ? 255 - symbol.y : symbol.y);
}

kernel void viterbi(global const uchar2 *symbols, global uchar *bits)
{
    local int costs[2][STATES];
    local uchar choices[FRAME_BITS][STATES];
    uint state = get_local_id(0), start = get_group_id(0) * FRAME_BITS;
    costs[0][state] = state ? 10000 : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int t = 0; t < FRAME_BITS; t++) {
        uchar2 symbol = symbols[start + t];
        int low = costs[t & 1][state / 2] + branch_cost(state, symbol);
        int high = costs[t & 1][state / 2 + STATES / 2] + branch_cost(state + STATES, symbol);
        costs[~t & 1][state] = min(low, high);
        choices[t][state] = high < low;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (state == 0) {
        uint path = 0;
        for (int t = FRAME_BITS - 1; t >= 0; t--) {
            bits[start + t] = path & 1;
            path = path / 2 + choices[t][path] * (STATES / 2);
        }
    }
}
