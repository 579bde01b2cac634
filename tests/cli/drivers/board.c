/* The driver of an imaginary ARM board: OpenCL 1.1, embedded profile, and no compiler. It refuses many queries, and
 * aborts at one that a careful program would not ask. It works both as an ICD and as the vendor's own libOpenCL. */
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const enum { NO_FAULT, CRASHES, HANGS, REFUSES_DEVICES } fault = FAULT;

static const cl_icd_dispatch table;
static const cl_icd_dispatch *object = &table; /* its address is every handle */

void runtime_start(void);

static cl_int answer(const void *bytes, size_t size, size_t room, void *out, size_t *needed)
{
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, bytes, size);
    if (needed)
        *needed = size;
    return CL_SUCCESS;
}

#define TEXT(text) answer(text, sizeof(text), room, out, needed)
#define NUMBER(type, value) answer(&(type){value}, sizeof(type), room, out, needed)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers' names are long.
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
#ifdef NEEDS_RUNTIME
    runtime_start();
#endif
    if (platforms && room)
        *platforms = (cl_platform_id)&object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t room, void *out, size_t *needed)
{
    (void)platform;
    switch (query) {
    case CL_PLATFORM_NAME: return TEXT("Board");
    case CL_PLATFORM_VERSION: return TEXT("OpenCL 1.1 ");
    case CL_PLATFORM_PROFILE: return TEXT("EMBEDDED_PROFILE");
    case CL_PLATFORM_EXTENSIONS: return TEXT("cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR: return TEXT("BOARD");
    case CL_PLATFORM_VENDOR: return CL_INVALID_VALUE;
    default: abort();
    }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count)
{
    (void)type;
    puts("board: probing the bus");
    fflush(stdout);
    if (fault == CRASHES)
        raise(SIGSEGV);
    if (fault == HANGS)
        for (;;)
            pause();
    if (fault == REFUSES_DEVICES)
        return CL_INVALID_VALUE;
    if (devices && room)
        *devices = (cl_device_id)platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t room, void *out, size_t *needed)
{
    (void)device;
    switch (query) {
    case CL_DEVICE_NAME: return TEXT("  Tiny\xae GPU\033[2J "); /* Latin-1, and a terminal's escape sequence */
    case CL_DEVICE_VERSION: return TEXT("OpenCL 1.1 ");
    case CL_DEVICE_OPENCL_C_VERSION: return TEXT("OpenCL C 1.1 ");
    case CL_DEVICE_PROFILE: return TEXT("EMBEDDED_PROFILE");
    case CL_DEVICE_EXTENSIONS: return TEXT("cl_khr_byte_addressable_store cl_khr_fp64_not cl_arm_core_id ");
    case CL_DEVICE_TYPE: return NUMBER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return NUMBER(cl_uint, 4);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return NUMBER(cl_ulong, 64 << 20);
    case CL_DEVICE_LOCAL_MEM_SIZE: return NUMBER(cl_uint, 1024); /* should be a cl_ulong */
    case CL_DEVICE_ADDRESS_BITS: return NUMBER(cl_uchar, 32);    /* should be a cl_uint */
    case CL_DEVICE_SINGLE_FP_CONFIG: return NUMBER(cl_device_fp_config, CL_FP_ROUND_TO_ZERO | 1 << 20);
    case CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM: return NUMBER(cl_ulong, 15);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: raise(SIGSEGV); return CL_INVALID_VALUE;
    case CL_DEVICE_DOUBLE_FP_CONFIG:
    case CL_DEVICE_HALF_FP_CONFIG: abort();
    default:
        if (query > CL_DEVICE_OPENCL_C_VERSION)
            abort();
        return CL_INVALID_VALUE;
    }
}

static void *new_object(cl_int *error)
{
    *error = CL_SUCCESS;
    return (void *)&object;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *error)
{
    (void)properties, (void)count, (void)devices, (void)notify, (void)data;
    return new_object(error);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *error)
{
    (void)context, (void)device, (void)properties;
    return new_object(error);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

cl_int clFinish(cl_command_queue queue)
{
    (void)queue;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)clGetPlatformIDs : NULL;
}

static const cl_icd_dispatch table = {
    .clGetPlatformInfo = clGetPlatformInfo,
    .clGetDeviceIDs = clGetDeviceIDs,
    .clGetDeviceInfo = clGetDeviceInfo,
    .clCreateContext = clCreateContext,
    .clCreateCommandQueue = clCreateCommandQueue,
    .clFinish = clFinish,
};
