typedef struct {
    uint slots[5];
} table;

/* An argument is private: no work-item may see another's change to it. */
kernel void struct_copies(global uint *out, table mine)
{
    uint i = get_global_id(0), sum = 0;
    mine.slots[i % 5] += i + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = 0; slot < 5; slot++)
        sum += mine.slots[slot];
    out[i] = sum;
}
