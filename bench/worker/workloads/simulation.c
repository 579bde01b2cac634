#include "workload.h"

static void lattice_boltzmann(struct job *job)
{
    int height = size_named(job, "height"), width = 2 * height, cells = width * height;
    cl_uchar *solid = allocate(cells, 1);
    for (int cell = 0; cell < cells; cell++) {
        int x = cell % width % 100 - 16, y = cell / width % 100 - 8;
        solid[cell] = x * x + y * y < 60;
    }
    set_range(job, width, height);
    pass_random_floats(job, 9 * cells, 0.08f, 0.14f);
    pass_input(job, solid, cells);
    pass_output(job, FLOATS, 9 * cells * sizeof(float));
    PASS(job, cl_int, width);
    PASS(job, cl_int, height);
    PASS(job, cl_float, 1.7f);
}

/* Atoms lie near the points of a lattice, and each lists those of the 26 points around it, in an order of its own. */
static void lennard_jones(struct job *job)
{
    enum { LIST = 26, GROUP = 128 };
    const float spacing = 1.1f;
    int side = size_named(job, "side"), atoms = side * side * side;
    cl_float4 *positions = allocate(atoms, sizeof *positions);
    cl_int *neighbours = allocate(LIST * atoms, sizeof *neighbours);
    for (int atom = 0; atom < atoms; atom++) {
        int point[] = {atom % side, atom / side % side, atom / side / side}, first = random_below(LIST);
        for (int axis = 0; axis < 3; axis++)
            positions[atom].s[axis] = spacing * (float)point[axis] + random_between(-0.06f, 0.06f);
        for (int k = 0; k < LIST; k++) {
            int direction = (14 + (first + k) % LIST) % 27; /* 13 is the atom itself. */
            int x = (point[0] + side + direction % 3 - 1) % side, y = (point[1] + side + direction / 3 % 3 - 1) % side;
            int z = (point[2] + side + direction / 9 - 1) % side;
            neighbours[k * atoms + atom] = (z * side + y) * side + x;
        }
    }
    set_range(job, (atoms + GROUP - 1) / GROUP * GROUP, 0);
    set_group(job, GROUP, 0);
    pass_input(job, positions, atoms * sizeof *positions);
    pass_input(job, neighbours, LIST * atoms * sizeof *neighbours);
    pass_output(job, FLOATS, atoms * sizeof(cl_float4));
    PASS(job, cl_int, atoms);
    PASS(job, cl_int, LIST);
    PASS(job, cl_float, spacing * (float)side);
    PASS(job, cl_float, 3.6f);
}

static void cloth(struct job *job)
{
    struct material {
        cl_float spacing, stiffness, damping, time_step;
    };
    int side = size_named(job, "side"), count = side * side;
    float spacing = 1.0f / (float)side;
    struct {
        cl_float4 position, velocity;
    } *nodes = allocate(count, sizeof *nodes);
    for (int i = 0; i < count; i++) {
        int point[] = {i % side, 0, i / side};
        for (int axis = 0; axis < 3; axis++) {
            nodes[i].position.s[axis] = spacing * ((float)point[axis] + random_between(-0.2f, 0.2f));
            nodes[i].velocity.s[axis] = random_between(-0.1f, 0.1f);
        }
    }
    set_range(job, side, side);
    pass_input(job, nodes, count * sizeof *nodes);
    pass_output(job, FLOATS, count * sizeof *nodes);
    PASS(job, struct material, spacing, 20000, 5, 0.002f);
    PASS(job, cl_float4, {0.5f, -0.25f, 0.5f, 0.3f});
}

static void neurons(struct job *job)
{
    int count = size_named(job, "count");
    set_range(job, count, 0);
    pass_random_floats(job, count, 0, 120);
    pass_random_floats(job, count, -70, 0);
    pass_output(job, FLOATS, count * sizeof(float));
    PASS(job, cl_int, 50);
    PASS(job, cl_float, 0.1f);
}

const struct workload simulation_workloads[] = {
    WORKLOAD(lattice_boltzmann), WORKLOAD(lennard_jones), WORKLOAD(cloth), WORKLOAD(neurons), {0},
};
