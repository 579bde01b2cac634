/* One kernel puts the primes that it finds into a pipe, and another takes them out. This needs OpenCL 2.0's API. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200

#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { LIMIT = 100000, CAPACITY = 10000, PRIMES_BELOW_LIMIT = 9592, SUM_OF_PRIMES = 454396537 };

static bool has_pipes(cl_device_id device)
{
    cl_uint most = 0;
    clGetDeviceInfo(device, CL_DEVICE_MAX_PIPE_ARGS, sizeof most, &most, NULL);
    return most > 0;
}

/* The kernel's second argument gets two counters, which start as zeros. */
static void run(const struct sample *sample, cl_program program, const char *name, cl_mem pipe, size_t items,
                cl_uint counters[2])
{
    cl_mem buffer = create_buffer(sample, CL_MEM_COPY_HOST_PTR, sizeof(cl_uint[2]), (cl_uint[2]){0});
    cl_kernel kernel = create_kernel(program, name);
    SET_ARGUMENT(kernel, 0, pipe);
    SET_ARGUMENT(kernel, 1, buffer);
    launch(sample, kernel, items, 1);
    read_buffer(sample, buffer, sizeof(cl_uint[2]), counters);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    require(has_pipes(sample.device), "pipes");
    cl_int status;
    cl_mem pipe = clCreatePipe(sample.context, 0, sizeof(cl_uint), CAPACITY, NULL, &status);
    check(status, "creating the pipe");
    cl_program program = build_program(&sample, "pipes.cl", "-cl-std=CL2.0");

    cl_uint refused[2], totals[2];
    run(&sample, program, "find_primes", pipe, LIMIT, refused);
    run(&sample, program, "add_up", pipe, CAPACITY, totals);
    if (refused[0] || totals[0] != PRIMES_BELOW_LIMIT || totals[1] != SUM_OF_PRIMES)
        fail("%u primes with the sum %u came through, and %u did not fit", totals[0], totals[1], refused[0]);
    printf("%u primes below %d came through the pipe, and their sum is right\n", totals[0], LIMIT);
    clReleaseProgram(program);
    clReleaseMemObject(pipe);
    sample_close(&sample);
    return 0;
}
