/* Each group of 8 reverses 24 words. */
kernel void async_copies(global uint *out, global const uint *in)
{
    local uint forwards[24], backwards[24];
    uint start = get_group_id(0) * 24;
    event_t copied = async_work_group_copy(forwards, in + start, 24, 0);
    wait_group_events(1, &copied);
    for (uint i = get_local_id(0); i < 24; i += 8)
        backwards[i] = forwards[23 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_copy(out + start, backwards, 24, 0);
    wait_group_events(1, &copied);
}
