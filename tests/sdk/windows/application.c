/* usage: application platforms | finish | mistakes | echo [ARGUMENT...] | exit STATUS */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int list_platforms(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_int error = clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        puts(name);
    }
    if (error)
        printf("%d\n", error);
    return 0;
}

static cl_command_queue open_queue(void)
{
    cl_device_id device = NULL;
    cl_int error;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    return clCreateCommandQueue(clCreateContext(NULL, 1, &device, NULL, NULL, &error), device, 0, &error);
}

static int make_mistakes(void)
{
    cl_int buffer_error, context_error;
    clCreateBuffer(NULL, 0, 1, NULL, &buffer_error);
    clCreateContext(NULL, 0, NULL, NULL, NULL, &context_error);
    printf("%d %d %d %d %d %d %d %d %d\n", clGetPlatformIDs(0, NULL, NULL), clFinish(NULL), clReleaseKernel(NULL),
           clWaitForEvents(1, &(cl_event){NULL}), buffer_error, context_error, clFlush(open_queue()),
           !!clGetExtensionFunctionAddress("clListTOY"), !!clGetExtensionFunctionAddress("clListOTHER"));
    return 0;
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "platforms") == 0)
        return list_platforms();
    if (strcmp(argv[1], "finish") == 0)
        return clFinish(open_queue()) != CL_SUCCESS;
    if (strcmp(argv[1], "mistakes") == 0)
        return make_mistakes();
    if (strcmp(argv[1], "exit") == 0)
        return (int)strtol(argv[2], NULL, 10);
    for (int i = 2; i < argc; i++)
        printf("[%s]\n", argv[i]);
    return 0;
}
