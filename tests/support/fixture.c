#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/checks.h"
#include "support/process.h"

struct owned_object {
    void *object;
    cl_int (*release)(void *object);
    struct owned_object *next;
};

void fixture_open(struct fixture *cl, cl_device_id device)
{
    cl_int status = CL_SUCCESS;
    *cl = (struct fixture){.device = device};
    ASSERT_SUCCESS(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &cl->platform, NULL));
    cl->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    ASSERT_SUCCESS(status);
    cl->queue = clCreateCommandQueueWithProperties(cl->context, device, NULL, &status);
    ASSERT_SUCCESS(status);
}

void fixture_close(struct fixture *cl)
{
    while (cl->owned) {
        struct owned_object owned = *cl->owned;
        free(cl->owned);
        cl->owned = owned.next;
        ASSERT_SUCCESS(owned.release(owned.object));
    }
    ASSERT_SUCCESS(clReleaseCommandQueue(cl->queue));
    ASSERT_SUCCESS(clReleaseContext(cl->context));
}

static void *own(struct fixture *cl, void *object, cl_int (*release)(void *))
{
    if (!object)
        FAIL("an object could not be created");
    struct owned_object *owned = malloc(sizeof *owned);
    if (!owned)
        FAIL("out of memory");
    *owned = (struct owned_object){object, release, cl->owned};
    cl->owned = owned;
    return object;
}

#define DEFINE_OWN(noun, type, release)                                                                                \
    static cl_int release_##noun(void *object)                                                                         \
    {                                                                                                                  \
        return release(object);                                                                                        \
    }                                                                                                                  \
    type own_##noun(struct fixture *cl, type noun)                                                                     \
    {                                                                                                                  \
        return own(cl, noun, release_##noun);                                                                          \
    }

DEFINE_OWN(memory, cl_mem, clReleaseMemObject)
DEFINE_OWN(program, cl_program, clReleaseProgram)
DEFINE_OWN(kernel, cl_kernel, clReleaseKernel)
DEFINE_OWN(event, cl_event, clReleaseEvent)
DEFINE_OWN(sampler, cl_sampler, clReleaseSampler)
DEFINE_OWN(queue, cl_command_queue, clReleaseCommandQueue)

void for_each_owned_kernel(struct fixture *cl, void (*visit)(cl_kernel kernel))
{
    for (const struct owned_object *owned = cl->owned; owned; owned = owned->next)
        if (owned->release == release_kernel)
            visit(owned->object);
}

static cl_int release_aligned(void *allocation)
{
    FREE_ALIGNED(allocation);
    return CL_SUCCESS;
}

static cl_int release_allocation(void *allocation)
{
    free(allocation);
    return CL_SUCCESS;
}

void *allocate(struct fixture *cl, size_t size)
{
    void *allocation = NULL;
    if (posix_memalign(&allocation, sizeof(cl_long16), size) != 0)
        FAIL("out of memory");
    return memset(own(cl, allocation, release_aligned), 0, size);
}

char *format_text(struct fixture *cl, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return own(cl, length < 0 ? NULL : text, release_allocation);
}

cl_program create_program(struct fixture *cl, const char *source)
{
    need_compiler();
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &status);
    ASSERT_SUCCESS(status);
    return own_program(cl, program);
}

const char *build_log(struct fixture *cl, cl_program program)
{
    size_t size = 0;
    ASSERT_SUCCESS(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = allocate(cl, size);
    ASSERT_SUCCESS(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_program build_program(struct fixture *cl, const char *source, const char *options)
{
    cl_program program = create_program(cl, source);
    cl_int status = clBuildProgram(program, 1, &cl->device, options, NULL, NULL);
    if (status != CL_SUCCESS)
        FAIL("the build gave %d:\n%s", status, build_log(cl, program));
    return program;
}

cl_program link_programs(struct fixture *cl, cl_program first, cl_program second, const char *options)
{
    cl_program parts[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ASSERT_SUCCESS(clCompileProgram(parts[i], 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    cl_int status;
    cl_program program = clLinkProgram(cl->context, 0, NULL, "", COUNT_OF(parts), parts, NULL, NULL, &status);
    ASSERT_SUCCESS(status);
    return own_program(cl, program);
}

cl_kernel create_kernel(struct fixture *cl, cl_program program, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    if (status != CL_SUCCESS)
        FAIL("creating the kernel %s gave %d", name, status);
    return own_kernel(cl, kernel);
}

cl_kernel build_kernel(struct fixture *cl, const char *source, const char *options)
{
    cl_kernel kernel = NULL;
    ASSERT_SUCCESS(clCreateKernelsInProgram(build_program(cl, source, options), 1, &kernel, NULL));
    return own_kernel(cl, kernel);
}

cl_mem create_buffer(struct fixture *cl, const void *contents, size_t size)
{
    return buffer_with_flags(cl, CL_MEM_COPY_HOST_PTR, size, contents ? (void *)contents : allocate(cl, size));
}

cl_mem buffer_with_flags(struct fixture *cl, cl_mem_flags flags, size_t size, void *host)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(cl->context, flags, size, host, &status);
    ASSERT_SUCCESS(status);
    return own_memory(cl, buffer);
}

cl_mem sub_buffer(struct fixture *cl, cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    return own_memory(cl, clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

void *map_bytes(struct fixture *cl, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    void *mapped = clEnqueueMapBuffer(cl->queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL, NULL);
    assert_non_null(mapped);
    return mapped;
}

void read_buffer(struct fixture *cl, cl_mem buffer, void *contents, size_t size)
{
    ASSERT_SUCCESS(clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}

bool has_svm(struct fixture *cl)
{
    cl_device_svm_capabilities svm = 0;
    clGetDeviceInfo(cl->device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    return svm != 0;
}

void skip_without_svm(struct fixture *cl)
{
    if (!has_svm(cl))
        skip();
}

bool keeps_denormals(struct fixture *cl, int bits)
{
    cl_device_fp_config config = 0;
    clGetDeviceInfo(cl->device, bits == 64 ? CL_DEVICE_DOUBLE_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG, sizeof config,
                    &config, NULL);
    return config & CL_FP_DENORM;
}
