/* Finds each 8x8 block's best match among 64 shifts by absolute differences, one shift to a work-item. */
//: family image
//: size n = tiny 32, cpu 768, gpu 4096
//: range n, n
//: group 8, 8
//: read uchar frame[n * n] from 0 below 256
//: read uchar reference[n * n * 2] from 0 below 256
//: write int vectors[n * n / 64]
//: pass int width = n
//: bytes (2 + 1 / 16) * n * n

kernel void motion_search(global const uchar *frame, global const uchar *reference, global uint *vectors, int width)
{
    local uint best;
    int bx = get_group_id(0) * 8, by = get_group_id(1) * 8, dx = get_local_id(0), dy = get_local_id(1);
    if (dx == 0 && dy == 0)
        best = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    ushort8 sad = 0;
    for (int y = 0; y < 8; y++)
        sad += convert_ushort8(
            abs_diff(vload8(0, frame + (by + y) * width + bx), vload8(0, reference + (by + y + dy) * width + bx + dx)));
    ushort4 four = sad.lo + sad.hi;
    atomic_min(&best, (uint)(four.x + four.y + four.z + four.w) << 8 | dy << 4 | dx);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (dx == 0 && dy == 0)
        vectors[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = best;
}
