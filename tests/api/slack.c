/* Kernels that run a little past the ends of their memory, as those written for GPUs do. */
#include "support/objects.h"

enum { SLACK = 256 };

static const size_t sizes[] = {2 << 20, 4, 4096, 128 << 10, 1 << 20, (2 << 20) - 4096, 4 << 20};

/* Returns how many of the spare bytes kept what the kernel wrote. The kernel has its first argument. */
static cl_uint overrun(struct fixture *cl, cl_kernel kernel, cl_long size)
{
    cl_uint count = 0;
    cl_mem counter = create_buffer(cl, &count, sizeof count);
    ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof size, &size));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 2, sizeof(cl_mem), &counter));
    ASSERT_SUCCESS(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &(size_t){SLACK}, NULL, NO_EVENTS));
    read_buffer(cl, counter, &count, sizeof count);
    return count;
}

CPU_TEST(buffers_and_shared_allocations_of_every_size_have_spare_bytes_at_both_ends)
{
    const char *source = "kernel void k(volatile global char *p, long size, global uint *count) {"
                         "    long i = get_global_id(0);"
                         "    p[size + i] += 1, p[-1 - i] += 2;"
                         "    atomic_add(count, (p[size + i] == 1) + (p[-1 - i] == 2));"
                         "}";
    cl_kernel kernel = build_kernel(cl, source, "");
    for (size_t round = 0; round < 17 * COUNT_OF(sizes); round++) { /* each size at many places in a page */
        size_t size = sizes[round % COUNT_OF(sizes)];
        cl_mem buffer = clCreateBuffer(cl->context, 0, size, NULL, NULL);
        ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
        assert_int_equal(overrun(cl, kernel, (cl_long)size), 2 * SLACK);
        ASSERT_SUCCESS(clReleaseMemObject(buffer));
        void *shared = clSVMAlloc(cl->context, 0, size, round % 2 ? 4096 : 0);
        ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 0, shared));
        assert_int_equal(overrun(cl, kernel, (cl_long)size), 2 * SLACK);
        clSVMFree(cl->context, shared);
    }
}
