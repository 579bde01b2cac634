#ifndef CLARION_API_DISPATCH_H
#define CLARION_API_DISPATCH_H

#include "core/object.h"

#include <CL/cl_icd.h>

/* OpenCL 3.1 adds one entry, which older headers lack. */
#ifdef CL_API_SUFFIX__VERSION_3_1
struct dispatch_table {
    cl_icd_dispatch icd;
};
#define SUGGESTED_LOCAL_SIZE_ENTRY icd.clGetKernelSuggestedLocalWorkSize
#else
struct dispatch_table {
    cl_icd_dispatch icd;
    clGetKernelSuggestedLocalWorkSizeKHR_fn suggested_local_size;
};
#define SUGGESTED_LOCAL_SIZE_ENTRY suggested_local_size
#endif

#endif
