/* Two stages of a number-theoretic transform modulo 2^64 - 2^32 + 1. */
//: family cryptography
//: size n = tiny 4096, cpu 1048576, gpu 16777216
//: range n / 4
//: group 256
//: read int in[n * 2] from 0 below 2147483647
//: read int roots[8192] from 0 below 2147483647
//: write int out[n * 2]
//: pass int stage = 10
//: bytes 16 * n + 32768

#define P 0xffffffff00000001UL

ulong add(ulong a, ulong b)
{
    return a >= P - b ? a - (P - b) : a + b;
}

ulong sub(ulong a, ulong b)
{
    return a >= b ? a - b : a + (P - b);
}

ulong mul(ulong a, ulong b)
{
    ulong low = a * b, high = mul_hi(a, b);
    return add(sub(low >= P ? low - P : low, high >> 32), (high & 0xffffffff) * 0xffffffffUL);
}

kernel void ntt_pass(global const ulong *in, global const ulong *roots, global ulong *out, int stage)
{
    uint span = 1u << stage, k = get_global_id(0) & (span - 1), i = (get_global_id(0) >> stage << (stage + 2)) + k;
    ulong w = roots[span + k], a = in[i], b = mul(in[i + span], w), c = in[i + 2 * span], d = mul(in[i + 3 * span], w);
    ulong even = mul(add(c, d), roots[2 * span + k]), odd = mul(sub(c, d), roots[3 * span + k]);
    out[i] = add(add(a, b), even);
    out[i + span] = add(sub(a, b), odd);
    out[i + 2 * span] = sub(add(a, b), even);
    out[i + 3 * span] = sub(sub(a, b), odd);
}
