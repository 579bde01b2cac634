/* With -D, the divisor is a constant, and the compiler turns the division into a multiplication. */
#ifndef DIVISOR
#define DIVISOR divisor
#endif

kernel void square_repeatedly(global uint *results, uint divisor, int rounds)
{
    uint value = get_global_id(0);
    for (int i = 0; i < rounds; i++)
        value = (value * value + 1) % DIVISOR;
    results[get_global_id(0)] = value;
}
