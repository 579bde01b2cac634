constant uint squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
constant uint4 steps = (uint4)(1000, 2000, 3000, 4000);

kernel void constant_memory(global uint *out, constant uint *words, constant uchar *order)
{
    uint i = get_global_id(0);
    out[i] = words[order[i]] + squares[order[i] % 8] + (i % 2 ? steps.w : steps.y);
}
