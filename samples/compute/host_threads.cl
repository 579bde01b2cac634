kernel void add(global int *values, int step)
{
    values[get_global_id(0)] += step;
}
