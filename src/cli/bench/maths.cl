/* Sums FUNCTION over arguments between 1.5 and 3, at full accuracy. The calls do not depend on each other. */
#define pow_x(x) pow(x, exponent)

kernel void run(global float *output, global const VECTOR(uint) * table, uint rounds, uint a, uint b)
{
    VECTOR(float) x = 1.5f + CONVERT(float, table[get_local_id(0)]) / 512, sum = 0, exponent = (float)a / b;
    for (uint round = 0; round < rounds; round++) {
        sum += FUNCTION(x);
        x += 1.0f / 256;
    }
    output[get_global_id(0)] = SUM_LANES(sum);
}
