/* Lets a kernel change the host's array in two ways: by copying it there and back, and by mapping a buffer that uses
 * the array itself. A device that shares memory with the host then copies nothing. One that does not still copies. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { COUNT = 1 << 22, SIZE = COUNT * sizeof(cl_int), ROUNDS = 4, PAGE = 4096 };

static double by_copying(const struct sample *sample, cl_kernel kernel, cl_int *values)
{
    cl_mem buffer = create_buffer(sample, CL_MEM_READ_WRITE, SIZE, NULL);
    SET_ARGUMENT(kernel, 0, buffer);
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        check(clEnqueueWriteBuffer(sample->queue, buffer, CL_FALSE, 0, SIZE, values, 0, NULL, NULL), "writing");
        launch(sample, kernel, COUNT, 1);
        read_buffer(sample, buffer, SIZE, values);
        least = fmin(least, now() - start);
    }
    clReleaseMemObject(buffer);
    return least;
}

static double by_mapping(const struct sample *sample, cl_kernel kernel, cl_int *values)
{
    cl_mem buffer = create_buffer(sample, CL_MEM_USE_HOST_PTR, SIZE, values);
    SET_ARGUMENT(kernel, 0, buffer);
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        launch(sample, kernel, COUNT, 1);
        cl_int status;
        void *mapped = clEnqueueMapBuffer(sample->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, SIZE, 0, NULL,
                                          NULL, &status);
        check(status, "mapping");
        /* While the buffer lives, the host may use the array only here, between mapping and unmapping. */
        check(clEnqueueUnmapMemObject(sample->queue, buffer, mapped, 0, NULL, NULL), "unmapping");
        check(clFinish(sample->queue), "finishing");
        least = fmin(least, now() - start);
    }
    clReleaseMemObject(buffer);
    return least;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    cl_kernel kernel = build_kernel(&sample, "zero_copy.cl", "increment", "");
    char *block = allocate(SIZE + PAGE, 1); /* Many drivers copy an array that is not aligned to a page. */
    cl_int *values = (cl_int *)(block + PAGE - (uintptr_t)block % PAGE);
    for (int i = 0; i < COUNT; i++)
        values[i] = i;

    double copying = by_copying(&sample, kernel, values), mapping = by_mapping(&sample, kernel, values);
    for (int i = 0; i < COUNT; i++)
        if (values[i] != i + 2 * ROUNDS)
            fail("value %d is %d, not %d", i, values[i], i + 2 * ROUNDS);
    printf("Updating %d MiB: every value is right; %.2f ms by copying, %.2f ms by mapping\n", SIZE >> 20, copying * 1e3,
           mapping * 1e3);

    clReleaseKernel(kernel);
    sample_close(&sample);
    free(block);
    return 0;
}
