/* One step of a cloth of masses and damped springs, which hangs by its first row and falls over a ball. */
//: family simulation
//: size side = tiny 24, cpu 512, gpu 1536
//: tolerance 1e-4 except 1e-4
//: operations float (8 * 39 + 23) * side * side
//: bytes 64 * side * side

typedef struct {
    float4 position, velocity;
} Node;

typedef struct {
    float spacing, stiffness, damping, time_step;
} Material;

float3 spring_force(Node a, Node b, float rest_length, Material material)
{
    float3 span = b.position.xyz - a.position.xyz;
    float3 direction = normalize(span);
    float separating = dot(b.velocity.xyz - a.velocity.xyz, direction);
    return direction * (material.stiffness * (length(span) - rest_length) + material.damping * separating);
}

kernel void cloth(global const Node *nodes, global Node *next, Material material, float4 ball)
{
    int column = get_global_id(0), row = get_global_id(1);
    int columns = get_global_size(0), rows = get_global_size(1);
    Node node = nodes[row * columns + column];
    float3 force = (float3)(0, -9.81f, 0);
    for (int j = max(row - 1, 0); j <= min(row + 1, rows - 1); j++)
        for (int i = max(column - 1, 0); i <= min(column + 1, columns - 1); i++)
            if (i != column || j != row)
                force += spring_force(node, nodes[j * columns + i],
                                      material.spacing * (i == column || j == row ? 1 : M_SQRT2_F), material);
    if (row > 0) {
        node.velocity.xyz += force * material.time_step;
        node.position += node.velocity * material.time_step;
    }
    float3 outwards = node.position.xyz - ball.xyz;
    if (length(outwards) < ball.w) {
        node.position.xyz = ball.xyz + normalize(outwards) * ball.w;
        node.velocity = 0;
    }
    next[row * columns + column] = node;
}
