#include "workload.h"

#include <stdlib.h>

enum { LEAST_DEGREE = 4, MOST_DEGREE = 200 };

/* Sorted lists of neighbours, as two arguments. Most lists have about ten and a few have many. Most neighbours are
 * near their vertex, so that there are triangles, and some are far away. */
static void pass_graph(struct job *job, int vertices)
{
    cl_uint *starts = allocate(vertices + 1, sizeof *starts);
    for (int vertex = 0; vertex < vertices; vertex++)
        starts[vertex + 1] = starts[vertex] + LEAST_DEGREE + random_below(random_below(40) ? 13 : MOST_DEGREE);
    size_t edge_count = starts[vertices];
    cl_uint *edges = allocate(edge_count, sizeof *edges);
    for (int vertex = 0; vertex < vertices; vertex++) {
        int degree = (int)(starts[vertex + 1] - starts[vertex]), far_count = degree / 4;
        int near = vertex < 2 * degree ? 0 : vertex - 2 * degree, far_step = (vertices - vertex) / far_count;
        for (int i = 0; i < degree; i++) {
            near += 1 + random_below(i < degree - far_count ? 4 : far_step + 1);
            int last_with_room = vertices - degree + i;
            edges[starts[vertex] + i] = near < last_with_room ? near : last_with_room;
        }
    }
    pass_input(job, starts, (vertices + 1) * sizeof *starts);
    pass_input(job, edges, edge_count * sizeof *edges);
}

static void breadth_first(struct job *job)
{
    enum { LEVEL = 3 };
    int vertices = size_named(job, "vertices");
    cl_int *levels = allocate(vertices, sizeof *levels);
    for (int vertex = 0; vertex < vertices; vertex++)
        levels[vertex] = (cl_int[]){-1, -1, LEVEL - 1, LEVEL}[random_below(4)];
    set_range(job, vertices, 0);
    set_group(job, 256, 0);
    pass_graph(job, vertices);
    pass_input(job, levels, vertices * sizeof *levels);
    pass_output(job, INTS, vertices * sizeof(cl_int));
    PASS(job, cl_int, LEVEL);
    PASS(job, cl_int, vertices);
}

static void triangle_count(struct job *job)
{
    int vertices = size_named(job, "vertices");
    set_range(job, vertices, 0);
    pass_graph(job, vertices);
    pass_output(job, INTS, vertices * sizeof(cl_uint));
}

static void colouring(struct job *job)
{
    int vertices = size_named(job, "vertices");
    cl_uchar *colours = allocate(vertices, 1);
    for (int vertex = 0; vertex < vertices; vertex++)
        colours[vertex] = random_below(24);
    set_range(job, size_named(job, "items"), 0);
    set_group(job, 128, 0);
    pass_graph(job, vertices);
    pass_input(job, colours, vertices);
    pass_random_floats(job, vertices, 0, 1);
    pass_output(job, BYTES, vertices);
    PASS(job, cl_uint, vertices);
}

static void random_walks(struct job *job)
{
    enum { LENGTH = 24 };
    int vertices = size_named(job, "vertices");
    set_range(job, vertices, 0);
    pass_graph(job, vertices);
    pass_output(job, INTS, vertices * LENGTH * sizeof(cl_uint));
    PASS(job, cl_int, LENGTH);
    PASS(job, cl_float, 0.15f);
}

const struct workload graph_workloads[] = {
    WORKLOAD(breadth_first), WORKLOAD(triangle_count), WORKLOAD(colouring), WORKLOAD(random_walks), {0},
};
