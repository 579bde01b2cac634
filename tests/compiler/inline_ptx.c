/* Inline PTX, as programs written for NVIDIA's driver use it. */
#include "support/objects.h"

#include <CL/cl_ext.h>

/* 0 for a GPU that CUDA does not serve. */
static cl_uint capability_of(struct fixture *cl)
{
    cl_uint major = 0;
    clGetDeviceInfo(cl->device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, NULL);
    return major;
}

GPU_TEST(each_class_of_register_reaches_inline_ptx)
{
    if (!capability_of(cl))
        skip();
    const char *source =
        "kernel void k(global double *out) {"
        "    size_t id = get_global_id(0);"
        "    uint lane; float other; ulong wide; double twice; ushort narrow;"
        "    asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane));"
        "    asm volatile(\"shfl.sync.bfly.b32 %0, %1, 1, 31, -1;\" : \"=f\"(other) : \"f\"(id + 0.5f));"
        "    asm(\"shl.b64 %0, %1, 40;\" : \"=l\"(wide) : \"l\"(id));"
        "    asm(\"add.f64 %0, %1, %1;\" : \"=d\"(twice) : \"d\"((double)id));"
        "    asm(\"not.b16 %0, %1;\" : \"=h\"(narrow) : \"h\"((ushort)id));"
        "    out += 5 * id;"
        "    out[0] = lane, out[1] = other, out[2] = wide, out[3] = twice, out[4] = narrow;"
        "}";
    cl_double out[4 * 32][5];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {COUNT_OF(out)}, .local = {64}), OUT(out));
    for (unsigned id = 0; id < COUNT_OF(out); id++)
        ASSERT_ELEMENTS(out[id], id % 32, (id ^ 1) + 0.5, id * 0x1p40, 2.0 * id, 65535 - id);
}

GPU_TEST(inline_ptx_may_be_as_new_as_the_gpu)
{
    if (capability_of(cl) < 9)
        skip();
    const char *source =
        "kernel void k(global uint *out) { uint is_chosen;"
        "    asm volatile(\"{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }\" : \"=r\"(is_chosen));"
        "    atomic_add(out, is_chosen); }";
    cl_uint out[1];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {128}, .local = {64}), OUT(out));
    ASSERT_ELEMENTS(out, 4);
}
