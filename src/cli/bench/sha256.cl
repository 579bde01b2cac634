/* Hashes a 32-byte message, then its digest, and so on. The host defines FIRST_STATE and ROUND_CONSTANTS. */
constant uint first_state[8] = {FIRST_STATE};
constant uint round_constants[64] = {ROUND_CONSTANTS};

#define RIGHT(x, count) rotate(x, 32u - count)
#define W(step) w[(step) & 15]
#define S(name, step) s[(name - (step)) & 7]

/* The eight variables take turns at each role, in place of moving along. */
#define ROUND(step)                                                                                                    \
    S(7, step) += (RIGHT(S(4, step), 6) ^ RIGHT(S(4, step), 11) ^ RIGHT(S(4, step), 25)) +                             \
                  bitselect(S(6, step), S(5, step), S(4, step)) + round_constants[base + step] + W(step);              \
    S(3, step) += S(7, step);                                                                                          \
    S(7, step) += (RIGHT(S(0, step), 2) ^ RIGHT(S(0, step), 13) ^ RIGHT(S(0, step), 22)) +                             \
                  bitselect(S(0, step), S(1, step), S(0, step) ^ S(2, step));
#define EXTEND(step)                                                                                                   \
    W(step) += (RIGHT(W(step + 1), 7) ^ RIGHT(W(step + 1), 18) ^ W(step + 1) >> 3) + W(step + 9) +                     \
               (RIGHT(W(step + 14), 17) ^ RIGHT(W(step + 14), 19) ^ W(step + 14) >> 10);
#define LOAD(i) s[i] = table[get_local_id(0) + i];
#define BEGIN(i) w[i] = s[i], w[i + 8] = 0, s[i] = first_state[i];
#define END(i) s[i] += first_state[i];

kernel void run(global uint *output, global const uint *table, uint rounds, uint a, uint b)
{
    uint s[8], w[16];
    REPEAT8(LOAD)
    for (uint round = 0; round < rounds; round++) {
        REPEAT8(BEGIN)
        w[8] = 0x80000000u;
        w[15] = 256;
        for (uint base = 0; base < 64; base += 16) {
            if (base) {
                REPEAT16(EXTEND)
            }
            REPEAT16(ROUND)
        }
        REPEAT8(END)
    }
    output[get_global_id(0)] = s[0] ^ s[1] ^ s[2] ^ s[3] ^ s[4] ^ s[5] ^ s[6] ^ s[7];
}
