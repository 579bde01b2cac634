/* The whole group agrees on each condition, so each barrier is reached by all of it or by none. */
kernel void barriers_in_branches(global uint *out, uint rounds, uint passes, uint choices)
{
    local uint mirror[8];
    uint i = get_local_id(0), value = get_global_id(0);
    global uint *steps = out + get_global_size(0);
    for (uint round = 0; round < rounds; round++) {
        for (uint pass = 0; pass < passes; pass++) {
            atomic_add(steps, 1);
            if (choices & 1) {
                mirror[7 - i] = value;
                barrier(CLK_LOCAL_MEM_FENCE);
                value += 2 * mirror[i];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            if (choices & 2)
                barrier(CLK_GLOBAL_MEM_FENCE);
            value += round + 10 * pass;
            atomic_add(steps, 1000);
        }
    }
    if (choices & 4)
        barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = value;
}
