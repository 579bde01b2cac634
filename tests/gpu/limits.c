/* A kernel can use all that a GPU reports. */
#include "support/objects.h"

GPU_TEST(all_local_memory_serves_the_largest_group_and_its_collectives)
{
    cl_int half = (cl_int)(QUERY(cl_ulong, clGetDeviceInfo, cl->device, CL_DEVICE_LOCAL_MEM_SIZE) / 2 / sizeof(cl_int));
    const char *source = format_text(
        cl,
        "kernel void k(global int *out, local int *given) { local int own[%1$d]; int id = get_local_id(0), sum = 0;"
        "    for (int i = id; i < %1$d; i += 1024) own[i] = i, given[i] = 1 - i;"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    for (int i = 1023 - id; i < %1$d; i += 1024) sum += own[i] + given[i];"
        "    out[get_group_id(0)] = work_group_broadcast(work_group_scan_inclusive_add(sum), 1023); }",
        half);
    cl_int out[2];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), RANGE(.global = {2048}, .local = {1024}), OUT(out),
           LOCAL_BYTES((size_t)half * sizeof(cl_int)));
    ASSERT_ELEMENTS(out, half, half);
}
