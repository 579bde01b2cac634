/* Several threads share a context and a program. Each makes its own kernel, because setting a kernel's arguments is the
 * one thing in OpenCL that is not thread-safe, and its own queue, so that it waits only for its own commands. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { THREADS = 4, LAUNCHES = 200, COUNT = 1024 };

struct worker {
    pthread_t thread;
    struct sample sample;
    cl_program program;
    cl_int step;
    cl_int values[COUNT];
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct sample *sample = &worker->sample;
    cl_int status;
    sample->queue = clCreateCommandQueue(sample->context, sample->device, 0, &status);
    check(status, "creating a queue");
    cl_mem buffer = create_buffer(sample, CL_MEM_COPY_HOST_PTR, sizeof worker->values, worker->values);
    cl_kernel kernel = create_kernel(worker->program, "add");
    SET_ARGUMENT(kernel, 0, buffer);
    SET_ARGUMENT(kernel, 1, worker->step);

    const size_t range = COUNT;
    for (int i = 0; i < LAUNCHES; i++)
        check(clEnqueueNDRangeKernel(sample->queue, kernel, 1, NULL, &range, NULL, 0, NULL, NULL), "launching");
    read_buffer(sample, buffer, sizeof worker->values, worker->values);

    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(sample->queue);
    return NULL;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    cl_program program = build_program(&sample, "host_threads.cl", "");
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.sample = sample, .program = program, .step = i + 1};
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            fail("cannot start a thread");
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        for (int k = 0; k < COUNT; k++)
            if (workers[i].values[k] != workers[i].step * LAUNCHES)
                fail("value %d of thread %d is %d", k, i, workers[i].values[k]);
    }
    printf("%d threads made %d launches each, and every value is right\n", THREADS, LAUNCHES);
    clReleaseProgram(program);
    sample_close(&sample);
    return 0;
}
