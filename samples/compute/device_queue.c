/* A kernel measures a quarter of a circle, and enqueues itself where it needs a closer look. This needs OpenCL 2.0. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { PIECES = 8, UNIT = 1 << 30 };

static bool has_device_queues(cl_device_id device)
{
    cl_uint most = 0;
    clGetDeviceInfo(device, CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof most, &most, NULL);
    return most > 0;
}

/* The host only makes it. Kernels find it with get_default_queue. */
static cl_command_queue create_default_queue(const struct sample *sample)
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    cl_int status;
    cl_command_queue queue = clCreateCommandQueueWithProperties(sample->context, sample->device, properties, &status);
    check(status, "creating the device's queue");
    return queue;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    require(has_device_queues(sample.device), "device-side queues");
    cl_command_queue queue = create_default_queue(&sample);
    cl_kernel kernel = build_kernel(&sample, "device_queue.cl", "quarter_circle", "-cl-std=CL2.0");
    cl_uint totals[3] = {0};
    cl_mem buffer = create_buffer(&sample, CL_MEM_COPY_HOST_PTR, sizeof totals, totals);
    SET_ARGUMENT(kernel, 0, buffer);

    launch(&sample, kernel, PIECES, 1); /* It is complete only when all its descendants are. */
    read_buffer(&sample, buffer, sizeof totals, totals);
    double pi = 4.0 * totals[0] / UNIT;
    if (fabs(pi - M_PI) > 1e-5)
        fail("pi came out as %.7f", pi);
    printf("pi is %.5f, from %u launches by the device, nested %u deep\n", pi, totals[1], totals[2]);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    sample_close(&sample);
    return 0;
}
