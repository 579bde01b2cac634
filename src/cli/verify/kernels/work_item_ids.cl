kernel void work_item_ids(global uint *out)
{
    uint digits = get_work_dim();
    for (uint dimension = 0; dimension < 2; dimension++)
        digits = (digits * 10 + get_group_id(dimension)) * 10 + get_local_id(dimension);
    digits = (digits * 10 + get_num_groups(1)) * 10 + get_local_size(0);
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = digits;
}
