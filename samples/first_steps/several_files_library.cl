#include "several_files_header.cl"

int digit_sum(int number)
{
    int sum = 0;
    for (; number > 0; number /= BASE)
        sum += number % BASE;
    return sum;
}
