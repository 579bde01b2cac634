/* The one built-in kernel, which is OpenCL C that the driver holds and builds like any other: motion_estimate.cl. */
#ifndef CLARION_API_MOTION_ESTIMATE_H
#define CLARION_API_MOTION_ESTIMATE_H

#include "api/program.h"

#include <CL/cl_ext.h>

#define MOTION_ESTIMATE_KERNEL "block_motion_estimate_intel"

extern const char motion_estimate_source[];

struct _cl_accelerator_intel {
    struct object object;
    cl_context context;
    cl_motion_estimation_desc_intel descriptor; /* which is the kernel's argument */
};

static inline bool is_built_in(cl_kernel kernel)
{
    return kernel->program->origin == ORIGIN_BUILT_IN;
}

static inline bool takes_accelerator(cl_kernel kernel, cl_uint index)
{
    return index == 0 && is_built_in(kernel);
}

/* Checks a launch whose range is a region of pixels, and makes that a range of work-items. */
bool plan_motion_estimate(struct call *call, cl_kernel kernel, const size_t *local_size, struct launch *range);

#endif
