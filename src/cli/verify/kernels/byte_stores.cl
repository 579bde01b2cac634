/* Work-items that are far apart store to neighbouring bytes, and every fourth byte must stay as it was. */
kernel void byte_stores(global uchar *out)
{
    uint i = get_global_id(0), words = get_global_size(0) / 2;
    if (i < words)
        out[i * 4] = i + 1;
    else
        ((global ushort *)out)[(i - words) * 2 + 1] = 0x0101 * i;
}
