/* The first release made the binaries beside this from it, with -cl-std=CL3.0: object.bin by clCompileProgram,
 * library.bin by linking that, executable.bin by clBuildProgram, and lines.bin likewise with -g. It built spirv.bin
 * from tests/compiler/modules/handles.spvasm. Stored programs must go on loading, so never make them again. */
typedef struct {
    char tag;
    float3 scale;
} Settings;

global int launches = 40;
global int *global counter = &launches;
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int total(const int *first, const int *second)
{
    return *first + *second + (to_local(second) != NULL);
}

kernel void count(global int *results)
{
    results[0] = ++*counter;
}

kernel void everything(global int *results, read_only image2d_t image, Settings settings)
{
    local int shared;
    local atomic_int arrivals;
    int own = 100;
    if (get_local_id(0) == 0) {
        shared = 0;
        atomic_init(&arrivals, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&shared, (int)get_local_id(0));
    atomic_fetch_add(&arrivals, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0)
        return;
    count(results);
    results[1] = total(&own, &shared);
    results[2] = atomic_load(&arrivals);
    results[3] = read_imageui(image, nearest, (int2)(9, 1)).x;
    results[4] = convert_int_rte(exp2(settings.scale.z) * settings.tag);
    printf("%s %d %.1v2hlf\n", "stored", results[0], settings.scale.xy);
}
