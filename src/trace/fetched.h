/* Functions of extensions, which a program fetches by address. It gets ours in their place. */
#ifndef CLARION_TRACE_FETCHED_H
#define CLARION_TRACE_FETCHED_H

#include "trace/hooks.h"

/* clang-format off */
#define FETCHED_FUNCTIONS(X) \
    X(clHostMemAllocINTEL) X(clDeviceMemAllocINTEL) X(clSharedMemAllocINTEL) X(clMemFreeINTEL) \
    X(clMemBlockingFreeINTEL) X(clSetKernelArgMemPointerINTEL) X(clEnqueueMemcpyINTEL) X(clEnqueueMemFillINTEL) \
    X(clCreateAcceleratorINTEL) X(clRetainAcceleratorINTEL) X(clReleaseAcceleratorINTEL) X(clGetAcceleratorInfoINTEL) \
    X(clGetImageRequirementsInfoEXT) X(clEnqueueCommandBufferKHR)
/* clang-format on */

/* The driver's own. Each is set before ours is handed out. */
#define FETCHED_MEMBER(name) __typeof__(name) *_Atomic name;
extern struct fetched {
    FETCHED_FUNCTIONS(FETCHED_MEMBER)
    FETCHED_MEMBER(clGetCommandBufferInfoKHR)
} fetched;

#endif
