/* Repeated Montgomery squaring of 256-bit numbers in eight limbs, with 64-bit products and carries. */
//: family cryptography
//: size n = tiny 64, cpu 8192, gpu 262144
//: range n
//: read int in[n * 8] from 0 below 2147483647
//: write int out[n * 8]
//: pass int squarings = 16
//: bytes 64 * n

typedef struct {
    uint limb[8];
} Number;
constant uint prime[8] = {0xffffffff, 0xffffffff, 0xffffffff, 0, 0, 0, 1, 0xffffffff};

uint multiply_add(uint a, uint b, uint c, uint *carry)
{
    ulong wide = (ulong)a * b + c + *carry;
    *carry = wide >> 32;
    return (uint)wide;
}

Number multiply(Number a, Number b)
{
    uint t[10] = {0};
    for (int i = 0; i < 8; i++) {
        uint carry = 0;
        for (int j = 0; j < 8; j++)
            t[j] = multiply_add(a.limb[j], b.limb[i], t[j], &carry);
        t[8] += carry;
        t[9] = t[8] < carry;
        uint m = t[0];
        carry = 0;
        multiply_add(m, prime[0], t[0], &carry);
        for (int j = 1; j < 8; j++)
            t[j - 1] = multiply_add(m, prime[j], t[j], &carry);
        t[7] = t[8] + carry;
        t[8] = t[9] + (t[7] < carry);
    }
    long borrow = 0;
    for (int j = 0; j < 8; j++) {
        borrow += (long)t[j] - prime[j];
        a.limb[j] = (uint)borrow;
        borrow >>= 32;
    }
    if (borrow + t[8] < 0)
        for (int j = 0; j < 8; j++)
            a.limb[j] = t[j];
    return a;
}

kernel void montgomery(global const Number *in, global Number *out, int squarings)
{
    Number x = in[get_global_id(0)];
    for (int i = 0; i < squarings; i++)
        x = multiply(x, x);
    out[get_global_id(0)] = x;
}
