/* A careless program, which ignores errors: runs the source that is its argument as two groups of four work-items.
 *     check-host SOURCE [BINARY]
 * It insists on a GPU, unless a file is named. Then it uses the CPU: the first run saves the program in that file, and
 * later runs load it. */
#include <CL/cl.h>
#include <stdio.h>

enum { ITEMS = 8, MAX_BINARY_BYTES = 1 << 16 };

static unsigned char binary[MAX_BINARY_BYTES];

static cl_program load_program(cl_context context, cl_device_id device, const char *path)
{
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    size_t size = fread(binary, 1, sizeof binary, file);
    fclose(file);
    return clCreateProgramWithBinary(context, 1, &device, &size, &(const unsigned char *){binary}, NULL, NULL);
}

static void save_program(cl_program program, const char *path)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    FILE *file = size <= sizeof binary ? fopen(path, "wb") : NULL;
    if (!file)
        return;
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), (void *)&(unsigned char *){binary}, NULL);
    fwrite(binary, 1, size, file);
    fclose(file);
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_device_type type = argc > 2 ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    if (argc < 2 || clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, type, 1, &device, NULL))
        return 2;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = load_program(context, device, argv[2]);
    if (!program)
        program = clCreateProgramWithSource(context, 1, (const char **)&argv[1], NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL);
    if (argv[2])
        save_program(program, argv[2]);

    cl_kernel kernel = clCreateKernel(program, "compute", NULL);
    cl_int results[ITEMS] = {0};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof results, results, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){ITEMS / 2}, 0, NULL, NULL);
    clFinish(queue);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL);
    for (int i = 0; i < ITEMS; i++)
        printf("%d%s", results[i], i + 1 < ITEMS ? " " : "\n");

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
