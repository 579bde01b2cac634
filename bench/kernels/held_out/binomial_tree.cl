/* Prices an American option in each group, rolling a tree back through local memory, four options at a time. */
//: family simulation
//: size n = tiny 2, cpu 64, gpu 16384
//: range n * 128
//: group 128
//: read float seeds[n * 4] from 0 below 1
//: write float prices[n * 4]
//: pass int steps = 127
//: local uchar values[2048]
//: tolerance 2e-3
//: operations float 4 * 7 * 127 * 64 * n
//: bytes 32 * n

kernel void binomial_tree(global const float4 *seeds, global float4 *prices, int steps, local float4 *values)
{
    int tid = get_local_id(0);
    float4 r = seeds[get_group_id(0)], spot = 5 + 25 * r, strike = 10 + 15 * r, dt = (0.25f + 2 * r) / (float)steps;
    float4 move = 0.3f * sqrt(dt), growth = exp(0.02f * dt), up = exp(move), p = (growth - 1 / up) / (up - 1 / up);
    float4 price = spot * exp(move * (2.0f * tid - steps));
    values[tid] = fmax(strike - price, 0);
    for (int j = steps; j > 0; j--) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float4 held = 0;
        if (tid < j)
            held = (p * values[tid + 1] + (1 - p) * values[tid]) / growth;
        price *= up;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid < j)
            values[tid] = fmax(held, strike - price) + 1e-9f;
    }
    if (tid == 0)
        prices[get_group_id(0)] = values[0];
}
