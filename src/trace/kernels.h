#ifndef CLARION_TRACE_KERNELS_H
#define CLARION_TRACE_KERNELS_H

#include "trace/recorder.h"

/* Fills in the kernel and the sizes of its arguments. */
void kernel_describe_launch(cl_kernel kernel, cl_device_id device, const size_t *offset,
                            struct command_record *command);

#endif
