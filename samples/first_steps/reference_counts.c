/* Makes a context by hand, and follows its reference count. Each clCreate and clRetain needs one clRelease, and an
 * object lives on while others need it. */
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

static cl_uint show_count(cl_context context, const char *moment)
{
    cl_uint count;
    check(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL), "counting references");
    printf("%-36s %u\n", moment, count);
    return count;
}

static void expect_count(cl_context context, const char *moment, cl_uint expected)
{
    if (show_count(context, moment) != expected)
        fail("the count should be %u", expected);
}

/* The driver explains errors here, perhaps from another thread. */
static void CL_CALLBACK report_error(const char *message, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size, (void)user_data;
    fprintf(stderr, "The driver says: %s\n", message);
}

int main(void)
{
    cl_int status;
    cl_device_id device = choose_device();
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform_of(device), 0};
    cl_context context = clCreateContext(properties, 1, &device, report_error, NULL, &status);
    check(status, "creating the context");
    expect_count(context, "References to a new context:", 1);
    check(clRetainContext(context), "retaining");
    expect_count(context, "After clRetainContext:", 2);
    check(clReleaseContext(context), "releasing");
    expect_count(context, "After clReleaseContext:", 1);

    cl_int sent = 42, received = 0;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "creating the queue");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sent, &sent, &status);
    check(status, "creating the buffer");
    /* Drivers differ on whether the count shows the references that these two hold. */
    show_count(context, "With a queue and a buffer:");

    check(clReleaseContext(context), "releasing our last reference");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof received, &received, 0, NULL, NULL), "reading");
    if (received != sent)
        fail("the buffer holds %d, not %d", received, sent);
    puts("The queue and the buffer still work after the program has released their context");
    check(clReleaseMemObject(buffer), "releasing the buffer");
    check(clReleaseCommandQueue(queue), "releasing the queue");
    return 0;
}
