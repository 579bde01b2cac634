/* An imaginary driver with one GPU and no compiler. The name of its file is its platform's, and chooses a fault. */
#include <CL/cl_icd.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#define EXPORT __attribute__((visibility("default")))

static const cl_icd_dispatch table;
static const cl_icd_dispatch *object = &table; /* its address is every handle */
static char name[MAX_PATH];

BOOL WINAPI DllMain(HINSTANCE library, DWORD event, void *reserved)
{
    (void)reserved;
    char path[MAX_PATH];
    if (event == DLL_PROCESS_ATTACH && GetModuleFileNameA(library, path, sizeof path))
        sscanf(strrchr(path, '\\') + 1, "%[^.]", name);
    return TRUE;
}

#ifdef NEEDS_RUNTIME
void runtime_start(void);
EXPORT void (*const uses_runtime)(void) = runtime_start;
#endif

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

#define TEXT_ANSWER(text) answer(text, strlen(text) + 1, room, out, needed)

static cl_int list_one(cl_uint room, void *handles, cl_uint *count)
{
    if (handles && room)
        *(void **)handles = (void *)&object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int describe_platform(cl_platform_id platform, cl_platform_info query, size_t room, void *out, size_t *needed)
{
    (void)platform;
    switch (query) {
    case CL_PLATFORM_NAME: return TEXT_ANSWER(name);
    case CL_PLATFORM_VERSION: return TEXT_ANSWER("OpenCL 1.1 ");
    case CL_PLATFORM_EXTENSIONS: return TEXT_ANSWER("cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR: return TEXT_ANSWER("TOY");
    default: return CL_INVALID_VALUE;
    }
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                           cl_uint *count)
{
    (void)platform, (void)type;
    if (strcmp(name, "crashing") == 0) {
        fputs("probing the bus\n", stderr);
        fflush(stderr);
        *(volatile int *)(intptr_t)strspn(name, " ") = 0;
    }
    if (strcmp(name, "hanging") == 0)
        Sleep(INFINITE);
    return list_one(room, (void *)devices, count);
}

static cl_int describe_device(cl_device_id device, cl_device_info query, size_t room, void *out, size_t *needed)
{
    (void)device;
    switch (query) {
    case CL_DEVICE_NAME: return TEXT_ANSWER("Toy GPU");
    case CL_DEVICE_VERSION: return TEXT_ANSWER("OpenCL 1.1 ");
    case CL_DEVICE_TYPE:
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), room, out, needed);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer(&(cl_ulong){5ULL << 30}, sizeof(cl_ulong), room, out, needed);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: RaiseException(STATUS_ACCESS_VIOLATION, 0, 0, NULL); return CL_INVALID_VALUE;
    default: return CL_INVALID_VALUE;
    }
}

static void *new_object(cl_int *error)
{
    if (error)
        *error = CL_SUCCESS;
    return (void *)&object;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *error)
{
    (void)properties, (void)count, (void)devices, (void)notify, (void)data;
    return new_object(error);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                     cl_int *error)
{
    (void)context, (void)device, (void)properties;
    return new_object(error);
}

static cl_int finish(cl_command_queue queue)
{
    (void)queue;
    return CL_SUCCESS;
}

EXPORT void *clGetExtensionFunctionAddress(const char *function)
{
    return strcmp(function, "clIcdGetPlatformIDsKHR") == 0 || strcmp(function, "clListTOY") == 0 ? (void *)list_one
                                                                                                 : NULL;
}

static const cl_icd_dispatch table = {
    .clGetPlatformInfo = describe_platform,
    .clGetDeviceIDs = list_devices,
    .clGetDeviceInfo = describe_device,
    .clCreateContext = create_context,
    .clCreateCommandQueue = create_queue,
    .clFinish = finish,
};
