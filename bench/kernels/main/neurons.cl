/* Integrates Morris-Lecar neurons, each with a current of its own, and gives each one's mean voltage. */
//: family simulation
//: size count = tiny 200, cpu 20000, gpu 4000000
//: tolerance 1e-3

#define CAPACITANCE 20.0f
#define G_LEAK 2.0f
#define G_CALCIUM 4.4f
#define G_POTASSIUM 8.0f

__kernel void neurons(__global const float *currents, __global const float *voltages, __global float *means, int steps,
                      float dt)
{
    size_t id = get_global_id(0);
    float v = voltages[id], w = 0.1f, total = 0.0f;
    for (int step = 0; step < steps; ++step) {
        float calcium_open = 0.5f * (1.0f + tanh((v + 1.2f) / 18.0f));
        float w_steady = 1.0f / (1.0f + exp(-(v - 2.0f) / 15.0f));
        float rate = 0.04f * cosh((v - 2.0f) / 60.0f);
        float ionic = G_LEAK * (v + 60.0f) + G_CALCIUM * calcium_open * (v - 120.0f) + G_POTASSIUM * w * (v + 84.0f);
        v += dt * (currents[id] - ionic) / CAPACITANCE;
        w += dt * rate * (w_steady - w);
        total += v;
    }
    means[id] = total / steps;
}
