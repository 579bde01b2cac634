#include "workload.h"

#include <math.h>

/* From 0 to 0.3, over the unit square. */
static float hills(float x, float z)
{
    return 0.15f + 0.1f * sinf(9 * x) * cosf(7 * z) + 0.05f * sinf(31 * x + 23 * z);
}

struct node {
    cl_float low[3], high[3];
    cl_int first, count;
};

struct mesh {
    int side; /* in squares of two triangles */
    struct node *nodes;
    cl_float4 *corners;
    int node_count, corner_count;
};

static void add_square(struct mesh *mesh, int column, int row)
{
    static const int steps[6][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, 1}, {1, 0}};
    for (int i = 0; i < 6; i++) {
        float x = (float)(column + steps[i][0]) / (float)mesh->side, z = (float)(row + steps[i][1]) / (float)mesh->side;
        mesh->corners[mesh->corner_count++] = (cl_float4){{x, hills(x, z), z}};
    }
}

/* Halves a rectangle of squares until each leaf has one. */
static void build_node(struct mesh *mesh, struct node *node, int column, int row, int columns, int rows)
{
    int first_corner = mesh->corner_count;
    if (columns * rows == 1) {
        *node = (struct node){.first = first_corner / 3, .count = 2};
        add_square(mesh, column, row);
    } else {
        int across = columns > rows ? columns / 2 : 0, down = across ? 0 : rows / 2;
        node->first = mesh->node_count;
        mesh->node_count += 2;
        build_node(mesh, &mesh->nodes[node->first], column, row, columns - across, rows - down);
        build_node(mesh, &mesh->nodes[node->first + 1], column + across, row + down, columns - across, rows - down);
    }
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis] = node->high[axis] = mesh->corners[first_corner].s[axis];
        for (int i = first_corner; i < mesh->corner_count; i++) {
            node->low[axis] = fminf(node->low[axis], mesh->corners[i].s[axis]);
            node->high[axis] = fmaxf(node->high[axis], mesh->corners[i].s[axis]);
        }
    }
}

static void mesh_bvh(struct job *job)
{
    int side = size_named(job, "side"), mesh_side = size_named(job, "mesh_side"), squares = mesh_side * mesh_side;
    struct mesh mesh = {mesh_side, allocate(2 * squares, sizeof *mesh.nodes), allocate(6 * squares, sizeof(cl_float4)),
                        .node_count = 1};
    build_node(&mesh, mesh.nodes, 0, 0, mesh_side, mesh_side);
    set_range(job, side, side);
    set_group(job, 8, 8);
    pass_input(job, mesh.nodes, mesh.node_count * sizeof *mesh.nodes);
    pass_input(job, mesh.corners, mesh.corner_count * sizeof *mesh.corners);
    pass_output(job, FLOATS, side * side * sizeof(float));
}

static void distance_field(struct job *job)
{
    int side = size_named(job, "side");
    set_range(job, side, side);
    pass_output(job, BYTES, side * side * sizeof(cl_uchar4));
    PASS(job, cl_int, side);
}

static void volume_render(struct job *job)
{
    enum { VOXELS = 96, COLOURS = 16 };
    int side = size_named(job, "side");
    cl_uchar *volume = allocate(VOXELS * VOXELS, VOXELS), *next = volume;
    for (int z = 0; z < VOXELS; z++)
        for (int y = 0; y < VOXELS; y++)
            for (int x = 0; x < VOXELS; x++)
                *next++ = (cl_uchar)(127 + 127 * sin(0.1 * x) * sin(0.13 * y + 0.05 * x) * sin(0.08 * z));
    cl_float4 *palette = allocate(COLOURS, sizeof *palette);
    for (int i = 0; i < COLOURS; i++) {
        float level = (float)i / COLOURS;
        palette[i] = (cl_float4){{level, 4 * level * (1 - level), 1 - level, 0.4f * powf(level, 6)}};
    }
    set_range(job, side, side);
    set_group(job, 16, 16);
    pass_image(job, CL_R, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, VOXELS, VOXELS, .image_depth = VOXELS}, volume);
    pass_input(job, palette, COLOURS * sizeof *palette);
    pass_output(job, FLOATS, side * side * sizeof(cl_float4));
    PASS(job, cl_float, 0.015f);
}

static void voxel_paths(struct job *job)
{
    enum { GRID = 32, MATERIALS = 8 };
    int side = size_named(job, "side");
    cl_uchar *voxels = allocate(GRID * GRID, GRID), *next = voxels;
    for (int z = 0; z < GRID; z++)
        for (int y = 0; y < GRID; y++)
            for (int x = 0; x < GRID; x++, next++)
                if ((float)y < 40 * hills((float)x / GRID, (float)z / GRID) || !random_below(150))
                    *next = 1 + random_below(MATERIALS - 1);
    set_range(job, side, side);
    pass_input(job, voxels, GRID * GRID * GRID);
    pass_random_floats(job, 4 * MATERIALS, 0.3f, 0.9f);
    pass_output(job, FLOATS, side * side * sizeof(cl_float4));
    PASS(job, cl_int, 2);
}

const struct workload ray_workloads[] = {
    WORKLOAD(mesh_bvh), WORKLOAD(distance_field), WORKLOAD(volume_render), WORKLOAD(voxel_paths), {0},
};
