/* Arithmetic and nothing else, for the measures of memory and scaling. worker/load.c has the same loop in C. */
kernel void churn(global uint *results, uint period, int steps)
{
    uint x = get_global_id(0) % period + 1;
    for (int i = 0; i < steps; i++)
        x = (x ^ x >> 7) * 0x9e3779b1;
    results[get_global_id(0)] = x;
}
