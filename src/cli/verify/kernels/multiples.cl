kernel void multiples(global uint *out, uint factor)
{
    out[get_global_id(0)] = get_global_id(0) * factor;
}
