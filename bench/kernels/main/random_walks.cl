/* Records a random walk from each vertex, with restarts, as for training a graph's embedding. */
//: family graph
//: size vertices = tiny 400, cpu 50000, gpu 1000000

static uint next_random(ulong *state)
{
    *state = *state * 6364136223846793005UL + 1442695040888963407UL;
    return *state >> 33;
}

__kernel void random_walks(__global const uint *starts, __global const uint *edges, __global uint *walks,
                           const int length, const float restart_chance)
{
    const uint home = get_global_id(0);
    ulong state = home * 0x9e3779b97f4a7c15UL;
    uint vertex = home;
    for (int step = 0; step < length; step++) {
        const uint degree = starts[vertex + 1] - starts[vertex];
        if (degree == 0 || next_random(&state) * 0x1p-31f < restart_chance)
            vertex = home;
        else
            vertex = edges[starts[vertex] + next_random(&state) % degree];
        walks[home * length + step] = vertex;
    }
}
