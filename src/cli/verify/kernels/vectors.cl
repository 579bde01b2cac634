kernel void vectors(global uint *out, global const uint *packed, global const uint3 *padded)
{
    uint i = get_global_id(0);
    uint3 a = vload3(i, packed + 1), b = padded[i];
    uint8 both = (uint8)(a, b.zyx, 0, 0);
    vstore3(select(both.s135, both.s024, a > b), i, out);
}
