/* Computes y += factor * x on the first OpenCL device, and checks the result. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120 /* Nearly every driver has OpenCL 1.2. */
#define _CRT_SECURE_NO_WARNINGS      /* MSVC would refuse fopen. */
#include <CL/cl.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef KERNEL_FILE
#define KERNEL_FILE "kernel.cl"
#endif

#define FAIL(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(EXIT_FAILURE))

enum { COUNT = 1 << 20, MOST_PLATFORMS = 16 };

static void check(cl_int status, const char *action)
{
    if (status != CL_SUCCESS)
        FAIL("%s failed with OpenCL error %d; `clarion explain %d` says why", action, status, status);
}

static cl_device_id find_device(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_device_id device;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    FAIL("there is no OpenCL device; `clarion doctor` says why");
}

static char *read_kernel(void)
{
#ifdef _WIN32
    FILE *file = _wfopen(L"" KERNEL_FILE, L"rb"); /* There, fopen knows only the letters of one code page. */
#else
    FILE *file = fopen(KERNEL_FILE, "rb");
#endif
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size < 0 ? NULL : calloc((size_t)size + 1, 1);
    if (!text || fseek(file, 0, SEEK_SET) != 0 || fread(text, 1, (size_t)size, file) != (size_t)size)
        FAIL("cannot read %s: %s", KERNEL_FILE, strerror(errno));
    fclose(file);
    return text;
}

static void print_build_log(cl_program program, cl_device_id device)
{
    size_t size;
    check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size), "measuring the build log");
    char *log = calloc(size + 1, 1);
    if (!log)
        FAIL("out of memory");
    check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL), "reading the build log");
    if (*log)
        fprintf(stderr, "Build log of %s:\n%s\n", KERNEL_FILE, log);
    free(log);
}

static cl_kernel build_kernel(cl_context context, cl_device_id device, const char *name)
{
    cl_int status;
    char *source = read_kernel();
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    free(source);

    status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    print_build_log(program, device); /* It has the warnings too. */
    check(status, "clBuildProgram");

    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "clCreateKernel");
    check(clReleaseProgram(program), "clReleaseProgram"); /* The kernel keeps it alive. */
    return kernel;
}

static void scale_and_add(cl_device_id device, float factor, float *x, float *y, size_t count)
{
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    cl_kernel kernel = build_kernel(context, device, "scale_and_add");

    size_t size = count * sizeof(float);
    cl_mem x_buffer = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, x, &status);
    check(status, "clCreateBuffer for x");
    cl_mem y_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, y, &status);
    check(status, "clCreateBuffer for y");

    check(clSetKernelArg(kernel, 0, sizeof factor, &factor), "clSetKernelArg for factor");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &x_buffer), "clSetKernelArg for x");
    check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &y_buffer), "clSetKernelArg for y");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    /* The queue is in order, and CL_TRUE waits, so y is ready when this returns. */
    check(clEnqueueReadBuffer(queue, y_buffer, CL_TRUE, 0, size, y, 0, NULL, NULL), "clEnqueueReadBuffer");

    check(clReleaseMemObject(y_buffer), "clReleaseMemObject");
    check(clReleaseMemObject(x_buffer), "clReleaseMemObject");
    check(clReleaseKernel(kernel), "clReleaseKernel");
    check(clReleaseCommandQueue(queue), "clReleaseCommandQueue");
    check(clReleaseContext(context), "clReleaseContext");
}

int main(void)
{
    cl_device_id device = find_device();
    char name[256];
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "clGetDeviceInfo");

    static float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    scale_and_add(device, 2, x, y, COUNT);

    for (int i = 0; i < COUNT; i++)
        if (y[i] != 1 + 2 * x[i])
            FAIL("element %d is %g, not %g", i, y[i], 1 + 2 * x[i]);
    printf("All %d results are right, on %s\n", COUNT, name);
    return EXIT_SUCCESS;
}
