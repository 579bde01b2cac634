/* Counts how often each byte occurs, with local memory, barriers and atomics. */
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { BINS = 256, GROUPS_PER_UNIT = 8 };

static const cl_uint count = 1 << 22;

/* Each group ends with an atomic for every bin, so there are only enough of them to keep the device busy. */
static double launch_groups(const struct sample *sample, cl_kernel kernel)
{
    cl_uint units;
    size_t group;
    check(clGetDeviceInfo(sample->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "counting units");
    check(clGetKernelWorkGroupInfo(kernel, sample->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL),
          "asking for the largest group");
    group = group < BINS ? group : BINS;
    const size_t range = group * units * GROUPS_PER_UNIT;
    cl_event event;
    check(clEnqueueNDRangeKernel(sample->queue, kernel, 1, NULL, &range, &group, 0, NULL, &event), "launching");
    return finish_command(event);
}

/* Returns the seconds that it took. */
static double count_on_device(const struct sample *sample, cl_uchar *bytes, cl_uint totals[BINS])
{
    cl_mem input = create_buffer(sample, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, count, bytes);
    cl_mem output = create_buffer(sample, CL_MEM_READ_WRITE, sizeof(cl_uint[BINS]), NULL);
    /* A new buffer need not hold zeros. */
    const cl_uint zero = 0;
    check(clEnqueueFillBuffer(sample->queue, output, &zero, sizeof zero, 0, sizeof(cl_uint[BINS]), 0, NULL, NULL),
          "clearing the totals");

    cl_kernel kernel = build_kernel(sample, "histogram.cl", "histogram", "");
    SET_ARGUMENT(kernel, 0, input);
    SET_ARGUMENT(kernel, 1, count);
    SET_ARGUMENT(kernel, 2, output);
    double seconds = launch_groups(sample, kernel);
    read_buffer(sample, output, sizeof(cl_uint[BINS]), totals);
    clReleaseKernel(kernel);
    clReleaseMemObject(output);
    clReleaseMemObject(input);
    return seconds;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    cl_uint expected[BINS] = {0}, totals[BINS];
    cl_uchar *bytes = allocate(count, 1);
    for (cl_uint i = 0; i < count; i++) {
        bytes[i] = rand() % 128 + rand() % 129; /* The middle values are the commonest. */
        expected[bytes[i]]++;
    }

    double seconds = count_on_device(&sample, bytes, totals);
    for (int bin = 0; bin < BINS; bin++)
        if (totals[bin] != expected[bin])
            fail("bin %d holds %u, not %u", bin, totals[bin], expected[bin]);
    printf("Histogram of %u MiB: every bin is right; %.2f ms, %.2f GB/s\n", count >> 20, seconds * 1e3,
           count / seconds / 1e9);
    free(bytes);
    sample_close(&sample);
    return 0;
}
