/* cl_ext_immutable_memory_objects. */
#include "support/objects.h"

#include <CL/cl_ext.h>

#ifndef CL_MEM_IMMUTABLE_EXT
#define CL_MEM_IMMUTABLE_EXT (1 << 6)
#endif
#define FIXED (CL_MEM_IMMUTABLE_EXT | CL_MEM_COPY_HOST_PTR)

static const cl_image_format words = {CL_R, CL_SIGNED_INT32};

TEST(it_needs_its_contents_and_no_flag_that_allows_writing)
{
    listen_to_errors(cl);
    cl_int values[] = {1, 2};
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "CL_MEM_COPY_HOST_PTR", clCreateBuffer, cl->context, CL_MEM_IMMUTABLE_EXT, 8,
                       NULL);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "allows writing", clCreateBuffer, cl->context, FIXED | CL_MEM_READ_WRITE, 8,
                       values);
    cl_mem buffer = buffer_with_flags(cl, FIXED, sizeof values, values);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "allows writing", clCreateSubBuffer, buffer, CL_MEM_WRITE_ONLY,
                       CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4});
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "must have CL_MEM_IMMUTABLE_EXT", clCreateImage, cl->context, CL_MEM_READ_ONLY,
                       &words, &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D, 2, .buffer = buffer}, NULL);
}

TEST(no_command_writes_it_or_a_view_of_it)
{
    listen_to_errors(cl);
    cl_int values[] = {1, 2}, found[2] = {0};
    cl_command_queue queue = cl->queue;
    cl_mem buffer = buffer_with_flags(cl, FIXED, sizeof values, values), other = create_buffer(cl, NULL, sizeof values);
    cl_mem image =
        own_memory(cl, clCreateImage(cl->context, CL_MEM_IMMUTABLE_EXT, &words,
                                     &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D, 2, .buffer = buffer}, NULL, NULL));
    ASSERT_REFUSED(CL_INVALID_OPERATION, "IMMUTABLE", clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, 4, found,
                   NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "IMMUTABLE", clEnqueueFillBuffer, queue, sub_buffer(cl, buffer, 0, 0, 4),
                   found, 4, 0, 4, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "IMMUTABLE", clEnqueueCopyBufferToImage, queue, other, image, 0,
                   (size_t[3]){0}, (size_t[]){1, 1, 1}, NO_EVENTS);
    ASSERT_NOT_CREATED(CL_INVALID_OPERATION, "IMMUTABLE", clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 0,
                       4, NO_EVENTS);
    ASSERT_SUCCESS(clEnqueueCopyBuffer(queue, buffer, other, 0, 0, sizeof values, NO_EVENTS));
    read_buffer(cl, other, found, sizeof found);
    ASSERT_ELEMENTS(found, 1, 2);
}

TEST(a_kernel_takes_it_only_to_read)
{
    listen_to_errors(cl);
    const char *source = "kernel void k(global int *in, global int *out, write_only image2d_t image) { *out = in[1]; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    cl_int values[] = {1, 2}, found = 0;
    cl_mem buffer = buffer_with_flags(cl, FIXED, sizeof values, values);
    cl_mem image = own_memory(cl, clCreateImage2D(cl->context, FIXED, &words, 2, 1, 0, values, NULL));
    ASSERT_REFUSED(CL_INVALID_ARG_VALUE, "may be written", clSetKernelArg, kernel, 1, sizeof(cl_mem), (void *)&buffer);
    ASSERT_REFUSED(CL_INVALID_ARG_VALUE, "is written", clSetKernelArg, kernel, 2, sizeof(cl_mem), (void *)&image);
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(buffer), OUT(found),
           VALUE(own_memory(cl, clCreateImage2D(cl->context, 0, &words, 1, 1, 0, NULL, NULL))));
    assert_int_equal(found, 2);
}
