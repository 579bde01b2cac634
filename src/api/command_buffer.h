/* The entry points of command buffers, each under its name with "api" for "cl" and without "KHR". */
#ifndef CLARION_API_COMMAND_BUFFER_H
#define CLARION_API_COMMAND_BUFFER_H

#include "api/call.h"
#include "api/command_buffer_abi.h"
#include "core/command_buffer.h"

#define DECLARE_FUNCTION(name, result, ...) result CL_API_CALL api##name(__VA_ARGS__);
COMMAND_BUFFER_FUNCTIONS(DECLARE_FUNCTION)

/* Sets the call's context. */
bool check_command_buffer(struct call *call, cl_command_buffer_khr buffer);

/* The arguments that the functions which record share. */
struct recording {
    cl_command_buffer_khr buffer;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_sync_point_khr *wait_list;
    cl_sync_point_khr *sync_point;
};

#define RECORDING                                                                                                      \
    ((struct recording){command_buffer, command_queue, num_sync_points_in_wait_list, sync_point_wait_list, sync_point})

bool check_recording(struct call *call, const struct recording *recording);

/* Takes over the step, which may be NULL for one that does nothing, and the dispatch, which may be NULL too. */
bool finish_recording(struct call *call, const struct recording *recording, cl_event step,
                      cl_mutable_command_khr dispatch);

#endif
