/* Counts the triangles at each vertex, by merging its sorted list of neighbours with each neighbour's. */
//: family graph
//: size vertices = tiny 400, cpu 10000, gpu 1000000

uint count_common(global const uint *a, global const uint *a_end, global const uint *b, global const uint *b_end)
{
    uint count = 0;
    while (a < a_end && b < b_end) {
        if (*a < *b) {
            a++;
        } else if (*b < *a) {
            b++;
        } else {
            count++;
            a++;
            b++;
        }
    }
    return count;
}

kernel void triangle_count(global const uint *starts, global const uint *edges, global uint *triangles)
{
    size_t vertex = get_global_id(0);
    global const uint *first = edges + starts[vertex], *last = edges + starts[vertex + 1];
    uint count = 0;
    for (global const uint *next = first; next != last; next++)
        count += count_common(first, last, edges + starts[*next], edges + starts[*next + 1]);
    triangles[vertex] = count;
}
