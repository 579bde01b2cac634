kernel void count_up(global uint *counters)
{
    counters[get_global_id(0)]++;
}
