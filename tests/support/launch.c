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

void launch_and_wait(struct fixture *cl, cl_kernel kernel, struct test_range range,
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
    ASSERT_SUCCESS(clWaitForEvents(1, &done));

    for (cl_uint i = 0; i < argument_count; i++)
        if (arguments[i].result)
            read_buffer(cl, buffers[i], arguments[i].result, arguments[i].size);
}
