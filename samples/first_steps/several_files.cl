#include "several_files_header.cl"

kernel void sum_digits(global int *sums)
{
    int number = get_global_id(0);
    sums[number] = digit_sum(number);
}
