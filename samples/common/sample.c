#include "sample.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64, EXIT_SKIPPED = 77 };

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void check(cl_int status, const char *action)
{
    if (status != CL_SUCCESS)
        fail("%s failed with OpenCL error %d", action, status);
}

void require(bool present, const char *feature)
{
    if (present)
        return;
    printf("Skipped: this device lacks %s\n", feature);
    exit(EXIT_SKIPPED);
}

static cl_device_id find_device(unsigned long index)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count;
    check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count), "finding a platform");
    for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS; i++) {
        cl_device_id devices[MOST_DEVICES];
        cl_uint count;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count) != CL_SUCCESS)
            continue;
        if (index < count && index < MOST_DEVICES)
            return devices[index];
        index -= count;
    }
    return NULL;
}

cl_device_id choose_device(void)
{
    const char *choice = getenv("SAMPLE_DEVICE");
    if (!choice || !*choice)
        choice = "0";
    char *end;
    cl_device_id device = find_device(strtoul(choice, &end, 10));
    if (!device || *end)
        fail("there is no device number %s; list_devices shows them all", choice);

    char platform_name[256], device_name[256];
    check(clGetPlatformInfo(platform_of(device), CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL),
          "naming the platform");
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL), "naming the device");
    fprintf(stderr, "On %s: %s\n", platform_name, device_name);
    return device;
}

cl_platform_id platform_of(cl_device_id device)
{
    cl_platform_id platform;
    check(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL), "finding the platform");
    return platform;
}

bool has_extension(cl_device_id device, const char *name)
{
    size_t size;
    check(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size), "measuring the extensions");
    char *extensions = allocate(size, 1);
    check(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, extensions, NULL), "listing the extensions");
    bool found = false;
    for (const char *word = strtok(extensions, " "); word && !found; word = strtok(NULL, " "))
        found = strcmp(word, name) == 0;
    free(extensions);
    return found;
}

struct sample sample_open(cl_device_id device, const cl_context_properties *properties)
{
    cl_int status;
    struct sample sample = {.device = device};
    sample.context = clCreateContext(properties, 1, &device, NULL, NULL, &status);
    check(status, "creating the context");
    sample.queue = clCreateCommandQueue(sample.context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "creating the queue");
    return sample;
}

void sample_close(struct sample *sample)
{
    clReleaseCommandQueue(sample->queue);
    clReleaseContext(sample->context);
}

static char *read_beside_executable(const char *name)
{
#ifdef _WIN32
    char *executable = strdup(_pgmptr), separator = '\\';
#else
    char *executable = realpath("/proc/self/exe", NULL), separator = '/';
#endif
    if (!executable)
        fail("cannot find this program's folder");
    char path[4096];
    snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(executable, separator) - executable), executable, name);
    free(executable);

    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    char *text = allocate((size_t)size + 1, 1);
    if (fread(text, 1, (size_t)size, file) != (size_t)size)
        fail("cannot read %s", path);
    fclose(file);
    return text;
}

cl_program load_program(const struct sample *sample, const char *file)
{
    cl_int status;
    char *source = read_beside_executable(file);
    cl_program program = clCreateProgramWithSource(sample->context, 1, (const char **)&source, NULL, &status);
    check(status, "creating the program");
    free(source);
    return program;
}

char *build_log(const struct sample *sample, cl_program program)
{
    size_t size;
    check(clGetProgramBuildInfo(program, sample->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size), "measuring the log");
    char *log = allocate(size + 1, 1);
    check(clGetProgramBuildInfo(program, sample->device, CL_PROGRAM_BUILD_LOG, size, log, NULL), "reading the log");
    return log;
}

void check_build(const struct sample *sample, cl_program program, cl_int status)
{
    /* A link that fails need not leave a program. */
    if (status != CL_SUCCESS && program)
        fail("building failed with OpenCL error %d\n%s", status, build_log(sample, program));
    check(status, "building");
}

cl_program build_program(const struct sample *sample, const char *file, const char *options)
{
    cl_program program = load_program(sample, file);
    check_build(sample, program, clBuildProgram(program, 1, &sample->device, options, NULL, NULL));
    return program;
}

cl_kernel create_kernel(cl_program program, const char *name)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "creating a kernel");
    return kernel;
}

cl_kernel build_kernel(const struct sample *sample, const char *file, const char *name, const char *options)
{
    cl_program program = build_program(sample, file, options);
    cl_kernel kernel = create_kernel(program, name);
    clReleaseProgram(program); /* The kernel keeps it alive. */
    return kernel;
}

cl_mem create_buffer(const struct sample *sample, cl_mem_flags flags, size_t size, void *host)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(sample->context, flags, size, host, &status);
    check(status, "creating a buffer");
    return buffer;
}

void read_buffer(const struct sample *sample, cl_mem buffer, size_t size, void *host)
{
    check(clEnqueueReadBuffer(sample->queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL), "reading a buffer");
}

double launch(const struct sample *sample, cl_kernel kernel, size_t width, size_t height)
{
    cl_event event;
    const size_t range[] = {width, height};
    check(clEnqueueNDRangeKernel(sample->queue, kernel, height > 1 ? 2 : 1, NULL, range, NULL, 0, NULL, &event),
          "launching a kernel");
    return finish_command(event);
}

double time_kernel(const struct sample *sample, cl_kernel kernel, size_t width, size_t height)
{
    double least = INFINITY;
    for (int i = 0; i < 3; i++)
        least = fmin(least, launch(sample, kernel, width, height));
    return least;
}

double finish_command(cl_event event)
{
    cl_ulong start, end;
    check(clWaitForEvents(1, &event), "running a command");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL), "timing a command");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL), "timing a command");
    clReleaseEvent(event);
    return (double)(end - start) * 1e-9;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}
