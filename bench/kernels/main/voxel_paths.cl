/* Traces paths of light through a grid of voxels, stepping from cell to cell, with diffuse bounces. */
//: family ray_tracing
//: size side = tiny 32, cpu 160, gpu 2048
//: tolerance 1e-3 except 5e-3

#define GRID 32
#define BOUNCES 3

static float uniform(uint *seed)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    return (*seed >> 8) * 0x1p-24f;
}

/* Moves the origin to just outside the first solid voxel, and returns its material, or 0 for the sky. */
static uchar trace(global const uchar *voxels, float3 *origin, float3 direction, float3 *normal)
{
    int3 cell = convert_int3(floor(*origin)), step = select((int3)1, (int3)-1, direction < 0);
    float3 delta = fabs(1 / direction), next = fabs(convert_float3(cell + max(step, 0)) - *origin) * delta;
    for (;;) {
        int3 axis = next.x <= next.y && next.x <= next.z ? (int3)(-1, 0, 0)
                    : next.y <= next.z                   ? (int3)(0, -1, 0)
                                                         : (int3)(0, 0, -1);
        float t = fmin(next.x, fmin(next.y, next.z));
        cell += step & axis;
        next = select(next, next + delta, axis);
        if (any(cell < 0 || cell >= GRID))
            return 0;
        uchar material = voxels[(cell.z * GRID + cell.y) * GRID + cell.x];
        if (material) {
            *normal = convert_float3(-step & axis);
            *origin += direction * t + *normal * 0.001f;
            return material;
        }
    }
}

kernel void voxel_paths(global const uchar *voxels, constant float4 *albedos, global float4 *picture, int samples)
{
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    uint seed = (y * side + x + 1) * 2654435761u;
    float3 light = 0;
    for (int i = 0; i < samples; i++) {
        float u = (x + uniform(&seed)) / side, v = (y + uniform(&seed)) / side;
        float3 origin = (float3)(16.3f, 20.6f, 0.4f), direction = normalize((float3)(u - 0.5f, -v, 0.8f));
        float3 throughput = 1, normal;
        for (int bounce = 0; bounce < BOUNCES; bounce++) {
            uchar material = trace(voxels, &origin, direction, &normal);
            if (!material) {
                light += throughput * (0.7f + 0.3f * direction.y);
                break;
            }
            throughput *= albedos[material].xyz;
            float z = 2 * uniform(&seed) - 1, angle = 2 * M_PI_F * uniform(&seed), radius = sqrt(1 - z * z);
            direction = normalize(normal + 0.99f * (float3)(radius * cos(angle), radius * sin(angle), z));
        }
    }
    picture[y * side + x] = (float4)(light / samples, 1);
}
