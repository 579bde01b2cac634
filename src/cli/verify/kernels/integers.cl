kernel void integers(global uint *out, global const uint *in)
{
    uint a = in[get_global_id(0) * 2], b = in[get_global_id(0) * 2 + 1];
    out += get_global_id(0) * 8;
    out[0] = mul_hi(a, b);
    out[1] = rotate(a, b);
    out[2] = add_sat(a, b);
    out[3] = clz(a >> b);
    out[4] = (int)a / (int)(b % 1000 + 1);
    out[5] = (int)a % (int)(b % 1000 + 1);
    out[6] = convert_uchar_sat((int)a >> 22);
    out[7] = convert_int_rtn(((int)a >> 16) * 0.125f);
}
