/* Checks that the calls on programs and kernels share. */
#ifndef CLARION_API_PROGRAM_H
#define CLARION_API_PROGRAM_H

#include "api/call.h"
#include "core/kernel.h"

/* These set the call's context, or compare with it. */
bool check_program(struct call *call, cl_program program, const char *argument);
bool check_kernel(struct call *call, cl_kernel kernel);

bool check_argument_index(struct call *call, cl_kernel kernel, cl_uint index);

/* The list may be absent. Its devices must be the call's context's. */
bool check_device_list(struct call *call, cl_uint count, const cl_device_id *devices);

/* Returns a reference to one of the program's executables, or NULL with the call failed. */
struct build *require_executable(struct call *call, cl_program program);

/* Fails the call with the first error in a log. */
void report_log(struct call *call, cl_int status, const char *status_name, const struct text *log);

/* New in OpenCL 3.1, so older headers lack it. */
cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                                     const size_t *global_work_offset, const size_t *global_work_size,
                                                     size_t *suggested_local_work_size);

#endif
