#include "support/launch.h"

/* Returns the buffer that it made for the argument, if any. */
static cl_mem set_argument(struct fixture *cl, cl_kernel kernel, cl_uint index, const struct test_argument *argument)
{
    cl_mem buffer = argument->is_buffer ? create_buffer(cl, argument->value, argument->size) : NULL;
    cl_int status = buffer ? clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer)
                           : clSetKernelArg(kernel, index, argument->size, argument->value);
    if (status != CL_SUCCESS)
        FAIL("setting argument %u gave %d", index, status);
    return buffer;
}

cl_int launch_for_status(struct fixture *cl, cl_kernel kernel, struct test_range range,
                         const struct test_argument *arguments, cl_uint argument_count)
{
    cl_mem *buffers = allocate(cl, (argument_count + 1) * sizeof(cl_mem));
    for (cl_uint i = 0; i < argument_count; i++)
        buffers[i] = set_argument(cl, kernel, i, &arguments[i]);

    cl_uint dimensions = 1 + (range.global[1] != 0) + (range.global[2] != 0);
    cl_event done = NULL;
    ASSERT_SUCCESS(clEnqueueNDRangeKernel(cl->queue, kernel, dimensions, range.offset, range.global,
                                          range.local[0] ? range.local : NULL, 0, NULL, &done));
    own_event(cl, done);
    cl_int waited = clWaitForEvents(1, &done), status;
    ASSERT_SUCCESS(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    ASSERT_STATUS(status == CL_COMPLETE ? CL_SUCCESS : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, waited);

    for (cl_uint i = 0; i < argument_count; i++)
        if (arguments[i].result)
            read_buffer(cl, buffers[i], arguments[i].result, arguments[i].size);
    return status;
}

void launch_and_wait(struct fixture *cl, cl_kernel kernel, struct test_range range,
                     const struct test_argument *arguments, cl_uint argument_count)
{
    ASSERT_STATUS(CL_COMPLETE, launch_for_status(cl, kernel, range, arguments, argument_count));
}
