/* A round of speculative graph colouring: a vertex that shares its colour with a neighbour of higher priority takes
 * the lowest colour that no neighbour has. */
//: family graph
//: size vertices = tiny 700, cpu 250000, gpu 4000000
//: size items = tiny 256, cpu 32768, gpu 524288

kernel void colouring(global const uint *starts, global const uint *edges, global const uchar *colours,
                      global const float *priorities, global uchar *next_colours, uint vertex_count)
{
    for (uint vertex = get_global_id(0); vertex < vertex_count; vertex += get_global_size(0)) {
        uchar colour = colours[vertex];
        ulong taken = 0;
        bool must_yield = false;
        for (uint edge = starts[vertex], end = starts[vertex + 1]; edge < end; ++edge) {
            uint other = edges[edge];
            taken |= 1UL << colours[other];
            if (colours[other] == colour && priorities[other] > priorities[vertex])
                must_yield = true;
        }
        next_colours[vertex] = must_yield ? 63 - clz(~taken & (taken + 1)) : colour;
    }
}
