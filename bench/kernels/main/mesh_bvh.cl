/* The distance from a camera to a mesh at each pixel, through a hierarchy of boxes with triangles in its leaves. */
//: family ray_tracing
//: size side = tiny 32, cpu 256, gpu 3072
//: size mesh_side = tiny 8, cpu 128, gpu 256
//: tolerance 1e-4 except 2e-3

typedef struct {
    float low[3], high[3];
    int first, count; /* of triangles; with a count of 0, the children are first and first + 1 */
} Node;

typedef struct {
    float3 origin, direction;
} Ray;

bool hits_box(const Ray *ray, float3 inverse, global const Node *node, float limit)
{
    float3 t0 = (vload3(0, node->low) - ray->origin) * inverse, t1 = (vload3(0, node->high) - ray->origin) * inverse;
    float3 near = fmin(t0, t1), far = fmax(t0, t1);
    return fmax(fmax(near.x, near.y), fmax(near.z, 0.0f)) <= fmin(fmin(far.x, far.y), fmin(far.z, limit));
}

float hit_triangle(const Ray *ray, global const float4 *corners)
{
    float3 edge1 = corners[1].xyz - corners[0].xyz, edge2 = corners[2].xyz - corners[0].xyz;
    float3 p = cross(ray->direction, edge2), offset = ray->origin - corners[0].xyz;
    float determinant = dot(edge1, p), u = dot(offset, p) / determinant;
    if (fabs(determinant) < 1e-12f || u < 0 || u > 1)
        return MAXFLOAT;
    float3 q = cross(offset, edge1);
    float v = dot(ray->direction, q) / determinant, t = dot(edge2, q) / determinant;
    return v < 0 || u + v > 1 || t < 0 ? MAXFLOAT : t;
}

kernel void mesh_bvh(global const Node *nodes, global const float4 *corners, global float *depths)
{
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    Ray ray = {(float3)(0.5f, 0.6f, -0.2f),
               normalize((float3)((x + 0.5f) / side - 0.5f, -0.3f - (y + 0.5f) / side, 1))};
    float3 inverse = 1 / ray.direction;
    float nearest = 10;
    int stack[32], top = 0;
    stack[top++] = 0;
    while (top > 0) {
        global const Node *node = &nodes[stack[--top]];
        if (!hits_box(&ray, inverse, node, nearest))
            continue;
        for (int i = 0; i < node->count; i++)
            nearest = fmin(nearest, hit_triangle(&ray, corners + 3 * (node->first + i)));
        if (node->count == 0) {
            stack[top++] = node->first + 1;
            stack[top++] = node->first;
        }
    }
    depths[y * side + x] = nearest;
}
