/* One level of a breadth-first search: the frontier claims its unvisited neighbours, and the highest claimant wins. */
//: family graph
//: size vertices = tiny 512, cpu 393216, gpu 4194304

__kernel void breadth_first(__global const uint *starts, __global const uint *edges, __global const int *levels,
                            volatile __global int *parents, int level, int vertex_count)
{
    int vertex = get_global_id(0);
    if (vertex < vertex_count && levels[vertex] == level) {
        for (uint edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
            uint neighbour = edges[edge];
            if (levels[neighbour] < 0)
                atomic_max(&parents[neighbour], vertex + 1);
        }
    }
}
