#include "sample.h"

#include <err.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void check(cl_int status, const char *action)
{
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "%s failed with OpenCL error %d", action, status);
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static char *read_beside_program(const char *name)
{
    char program[PATH_MAX];
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        err(EXIT_FAILURE, "cannot find this program's folder");
    snprintf(path, sizeof path, "%s/%s", dirname(program), name);

    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0)
        err(EXIT_FAILURE, "cannot read %s", path);
    fclose(file);
    return text;
}

static cl_program build(const struct sample *sample, const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(sample->context, 1, &source, NULL, &status);
    check(status, "creating the program");
    status = clBuildProgram(program, 1, &sample->device, "", NULL, NULL);
    if (status != CL_SUCCESS) {
        size_t size = 0;
        clGetProgramBuildInfo(program, sample->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
        char *log = calloc(size + 1, 1);
        clGetProgramBuildInfo(program, sample->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        errx(EXIT_FAILURE, "building the program failed with OpenCL error %d\n%s", status, log ? log : "");
    }
    return program;
}

struct sample sample_open(const char *kernel_file)
{
    struct sample sample;
    cl_platform_id platform;
    char platform_name[256], device_name[256];
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &sample.device, NULL), "finding a device");
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL), "naming it");
    check(clGetDeviceInfo(sample.device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL), "naming it");
    printf("%s: %s\n", platform_name, device_name);

    cl_int status;
    sample.context = clCreateContext(NULL, 1, &sample.device, NULL, NULL, &status);
    check(status, "creating the context");
    sample.queue = clCreateCommandQueueWithProperties(sample.context, sample.device, NULL, &status);
    check(status, "creating the queue");

    char *source = read_beside_program(kernel_file);
    sample.program = build(&sample, source);
    free(source);
    return sample;
}

void sample_close(struct sample *sample)
{
    clReleaseProgram(sample->program);
    clReleaseCommandQueue(sample->queue);
    clReleaseContext(sample->context);
}
