kernel void long_integers(global uint *out, global const ulong *in)
{
    ulong a = in[get_global_id(0) * 2], b = in[get_global_id(0) * 2 + 1];
    ulong results[4] = {a * b, a / (b >> 40 | 1), a << b, a - b};
    for (int i = 0; i < 4; i++)
        vstore2((uint2)((uint)results[i], (uint)(results[i] >> 32)), get_global_id(0) * 4 + i, out);
}
