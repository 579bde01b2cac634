kernel void atomics(global uint *out)
{
    local uint group_sum, group_bits;
    uint i = get_global_id(0);
    if (get_local_id(0) == 0)
        group_sum = group_bits = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&group_sum, i);
    atomic_xor(&group_bits, i * i);
    atomic_add(out + 1, atomic_inc(out));
    atomic_max(out + 2, i * 7 % 1009);
    if (atomic_cmpxchg(out + 3, 0, 1) == 0)
        atomic_inc(out + 4);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        atomic_add(out + 5, group_sum);
        atomic_xor(out + 6, group_bits);
    }
}
