/* Records many small launches once, and compares replaying them with enqueueing them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { LAUNCHES = 100, ROUNDS = 200 };

static const size_t items = 64;

/* cl_khr_command_buffer is provisional, and older headers give these functions other parameters. */
struct recorder {
    void *(*create)(cl_uint queue_count, const cl_command_queue *queues, const cl_ulong *properties, cl_int *status);
    cl_int (*add_launch)(void *buffer, cl_command_queue queue, const cl_ulong *properties, cl_kernel kernel,
                         cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local,
                         cl_uint wait_count, const cl_uint *wait_list, cl_uint *sync_point, void *handle);
    cl_int (*finalise)(void *buffer);
    cl_int (*enqueue)(cl_uint queue_count, cl_command_queue *queues, void *buffer, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event);
    cl_int (*release)(void *buffer);
};

static struct recorder find_functions(cl_platform_id platform)
{
    return (struct recorder){clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR"),
                             clGetExtensionFunctionAddressForPlatform(platform, "clCommandNDRangeKernelKHR"),
                             clGetExtensionFunctionAddressForPlatform(platform, "clFinalizeCommandBufferKHR"),
                             clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueCommandBufferKHR"),
                             clGetExtensionFunctionAddressForPlatform(platform, "clReleaseCommandBufferKHR")};
}

static void *record(const struct recorder *recorder, cl_command_queue queue, cl_kernel kernel)
{
    cl_int status;
    void *buffer = recorder->create(1, &queue, NULL, &status);
    check(status, "creating the command buffer");
    for (int i = 0; i < LAUNCHES; i++)
        check(recorder->add_launch(buffer, NULL, NULL, kernel, 1, NULL, &items, NULL, 0, NULL, NULL, NULL),
              "recording");
    check(recorder->finalise(buffer), "finalising");
    return buffer;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    require(has_extension(sample.device, "cl_khr_command_buffer"), "command buffers");
    struct recorder recorder = find_functions(platform_of(sample.device));
    cl_uint *counters = allocate(items, sizeof *counters);
    cl_mem memory = create_buffer(&sample, CL_MEM_COPY_HOST_PTR, items * sizeof *counters, counters);
    cl_kernel kernel = build_kernel(&sample, "command_buffer.cl", "count_up", "");
    SET_ARGUMENT(kernel, 0, memory);
    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(sample.context, sample.device, 0, &status); /* without profiling */
    check(status, "creating a queue");
    void *buffer = record(&recorder, queue, kernel);

    double enqueued = INFINITY, replayed = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < LAUNCHES; i++)
            check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "launching");
        check(clFinish(queue), "waiting");
        double middle = now();
        check(recorder.enqueue(0, NULL, buffer, 0, NULL, NULL), "replaying");
        check(clFinish(queue), "waiting");
        enqueued = fmin(enqueued, middle - start);
        replayed = fmin(replayed, now() - middle);
    }

    read_buffer(&sample, memory, items * sizeof *counters, counters);
    for (size_t i = 0; i < items; i++)
        if (counters[i] != 2 * LAUNCHES * ROUNDS)
            fail("counter %zu is %u", i, counters[i]);
    printf("%d launches: %.1f us enqueued, %.1f us replayed; every count is right\n", LAUNCHES, enqueued * 1e6,
           replayed * 1e6);
    recorder.release(buffer);
    clReleaseCommandQueue(queue);
    clReleaseKernel(kernel);
    clReleaseMemObject(memory);
    free(counters);
    sample_close(&sample);
    return 0;
}
