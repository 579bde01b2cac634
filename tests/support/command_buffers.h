/* The functions of command buffers, which start_recording fetches. */
#ifndef CLARION_TESTS_COMMAND_BUFFERS_H
#define CLARION_TESTS_COMMAND_BUFFERS_H

#include "api/command_buffer_abi.h"
#include "support/objects.h"

#define DECLARE(name, result, ...) static result (*name)(__VA_ARGS__);
COMMAND_BUFFER_FUNCTIONS(DECLARE)

#define NO_SYNC 0, NULL, NULL, NULL
#define INTO(buffer) buffer, NULL, NULL

static inline cl_command_buffer_khr start_recording(struct fixture *cl, cl_bitfield flags)
{
#define FETCH(name, ...) name = clGetExtensionFunctionAddressForPlatform(cl->platform, "cl" #name "KHR");
    COMMAND_BUFFER_FUNCTIONS(FETCH)
    cl_int status;
    cl_command_buffer_khr buffer =
        CreateCommandBuffer(1, &cl->queue, (cl_properties[]){CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0}, &status);
    ASSERT_SUCCESS(status);
    return buffer;
}

#endif
