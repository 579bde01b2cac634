/* The platform, and the three functions by which an ICD loader finds it. */
#include "api/platform.h"

#include "abi/extensions.h"
#include "abi/left_out.h"
#include "api/command_buffer.h"
#include "api/gl.h"
#include "api/loader.h"
#include "api/program.h"
#include "api/version.h"
#include "device/observer.h"
#include "os/clock.h"
#include "util/numbers.h"

#include <inttypes.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

bool check_platform(struct call *call, cl_platform_id platform, const char *argument)
{
    return !platform ||
           api_require(call, platform == &the_platform, CL_INVALID_PLATFORM, "%s is not Clarion's platform", argument);
}

static bool check_list_request(struct call *call, cl_uint capacity, const void *list, const cl_uint *count,
                               const char *argument)
{
    return api_require(call, capacity || !list, CL_INVALID_VALUE, "num_entries is 0, but %s is not NULL", argument) &&
           api_require(call, list || count, CL_INVALID_VALUE, "%s and num_%s are both NULL", argument, argument);
}

EXPORTED cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                                   cl_uint *num_platforms)
{
    struct call call = {.name = "clGetPlatformIDs"};
    if (!check_list_request(&call, num_entries, platforms, num_platforms, "platforms"))
        return call.status;
    bool is_offered = !loader_take_second_visit();
    if (platforms && is_offered)
        platforms[0] = &the_platform;
    if (num_platforms)
        *num_platforms = is_offered;
    return is_offered ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

/* The platform has the extensions that all its devices have. Every loader asks, so that cannot include GPUs which no
 * program has asked for. */
#define NAME_AND_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
static const cl_name_version extensions[] = {LANGUAGE_EXTENSIONS(NAME_AND_VERSION) API_EXTENSIONS(NAME_AND_VERSION)};

static void extension_names(const void *subject, struct info_reply *reply)
{
    (void)subject;
    for (size_t i = 0; i < ARRAY_LENGTH(extensions); i++) {
        if (opened_gpus_have(extensions[i].name)) {
            info_append(reply, " ", reply->size != 0);
            info_append(reply, extensions[i].name, strlen(extensions[i].name));
        }
    }
    info_append_string(reply, "");
}

static void extension_versions(const void *subject, struct info_reply *reply)
{
    (void)subject;
    for (size_t i = 0; i < ARRAY_LENGTH(extensions); i++)
        if (opened_gpus_have(extensions[i].name))
            info_append(reply, &extensions[i], sizeof extensions[i]);
}

static void timer_resolution(const void *subject, struct info_reply *reply)
{
    (void)subject;
    INFO_APPEND(reply, cl_ulong, clock_resolution_nanoseconds());
}

static const struct info_row platform_info[] = {
    INFO_STRING(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
    INFO_STRING(CL_PLATFORM_VERSION, OPENCL_VERSION_TEXT),
    INFO_CONSTANT(CL_PLATFORM_NUMERIC_VERSION, cl_version, OPENCL_VERSION),
    INFO_STRING(CL_PLATFORM_NAME, "Clarion"),
    INFO_STRING(CL_PLATFORM_VENDOR, "Clarion"),
    INFO_COMPUTED(CL_PLATFORM_EXTENSIONS, extension_names),
    INFO_COMPUTED(CL_PLATFORM_EXTENSIONS_WITH_VERSION, extension_versions),
    INFO_COMPUTED(CL_PLATFORM_HOST_TIMER_RESOLUTION, timer_resolution),
    INFO_STRING(CL_PLATFORM_ICD_SUFFIX_KHR, ICD_SUFFIX),
    {0},
};

EXPORTED cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                              size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_platform(&call, platform, "platform"))
        return call.status;
    return info_answer(&call, platform_info, NULL, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}

static left_out_function left_out_gpu;
static const char *left_out_gpu(unsigned index, const char **name)
{
    cl_device_id gpus[MAX_ROOT_DEVICES];
    platform_devices(CL_DEVICE_TYPE_GPU, gpus);
    return gpu_left_out(index, name);
}

#define NAMED(function) {#function, (void *)function}
#define RENAMED(name, ...) {"cl" #name "KHR", (void *)api##name},

static const struct {
    const char *name;
    void *function;
} extension_functions[] = {NAMED(clIcdGetPlatformIDsKHR),
                           {OBSERVER_FUNCTION, (void *)set_observer},
                           {LEFT_OUT_FUNCTION, (void *)left_out_gpu},
                           {"clCreateCommandQueueWithPropertiesKHR", (void *)clCreateCommandQueueWithProperties},
                           {"clCreateProgramWithILKHR", (void *)clCreateProgramWithIL},
                           {"clGetKernelSubGroupInfoKHR", (void *)clGetKernelSubGroupInfo},
                           NAMED(clHostMemAllocINTEL),
                           NAMED(clDeviceMemAllocINTEL),
                           NAMED(clSharedMemAllocINTEL),
                           NAMED(clMemFreeINTEL),
                           NAMED(clMemBlockingFreeINTEL),
                           NAMED(clGetMemAllocInfoINTEL),
                           NAMED(clSetKernelArgMemPointerINTEL),
                           NAMED(clEnqueueMemFillINTEL),
                           NAMED(clEnqueueMemsetINTEL),
                           NAMED(clEnqueueMemcpyINTEL),
                           NAMED(clEnqueueMigrateMemINTEL),
                           NAMED(clEnqueueMemAdviseINTEL),
                           NAMED(clSetKernelArgDevicePointerEXT),
                           NAMED(clCreateAcceleratorINTEL),
                           NAMED(clRetainAcceleratorINTEL),
                           NAMED(clReleaseAcceleratorINTEL),
                           NAMED(clGetAcceleratorInfoINTEL),
                           NAMED(clGetImageRequirementsInfoEXT),
                           NAMED(clCreateFromGLBuffer),
                           NAMED(clCreateFromGLRenderbuffer),
                           NAMED(clCreateFromGLTexture),
                           NAMED(clCreateFromGLTexture2D),
                           NAMED(clCreateFromGLTexture3D),
                           NAMED(clEnqueueAcquireGLObjects),
                           NAMED(clEnqueueReleaseGLObjects),
                           NAMED(clGetGLContextInfoKHR),
                           NAMED(clGetGLObjectInfo),
                           NAMED(clGetGLTextureInfo),
                           {"clGetKernelSuggestedLocalWorkSizeKHR", (void *)clGetKernelSuggestedLocalWorkSize},
                           COMMAND_BUFFER_FUNCTIONS(RENAMED)};

static void *find_extension_function(const char *func_name)
{
    for (size_t i = 0; func_name && i < ARRAY_LENGTH(extension_functions); i++)
        if (!strcmp(func_name, extension_functions[i].name))
            return extension_functions[i].function;
    return NULL;
}

EXPORTED void *CL_API_CALL clGetExtensionFunctionAddress(const char *func_name)
{
    if (func_name)
        loader_note_lookup(func_name, __builtin_return_address(0));
    return find_extension_function(func_name);
}

void *CL_API_CALL clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    struct call call = API_CALL;
    return check_object(&call, platform, OBJECT_PLATFORM, "platform") ? find_extension_function(func_name) : NULL;
}

bool find_devices(struct call *call, cl_device_type type, cl_device_id devices[MAX_ROOT_DEVICES], cl_uint *count)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    *count = 0;
    if (type != CL_DEVICE_TYPE_ALL && (!type || type & ~known))
        return api_error(call, CL_INVALID_DEVICE_TYPE, "device_type 0x%" PRIx64 " is not a set of device types", type);
    *count = platform_devices(type, devices);
    return api_require(call, *count, CL_DEVICE_NOT_FOUND, "device_type 0x%" PRIx64 " matches none of Clarion's devices",
                       type);
}

/* No GPU, so that every vendor's GPU driver comes first, and neither CUDA nor Vulkan is initialised. But one device
 * besides the CPU where a GPU is likely, so that a driver which can only have a CPU comes after. */
static cl_uint count_for_ranking(cl_device_type type)
{
    cl_device_id cpu[MAX_ROOT_DEVICES];
    if (type == CL_DEVICE_TYPE_GPU)
        return 0;
    return platform_devices(CL_DEVICE_TYPE_CPU, cpu) + (cuda_is_installed() || gpu_drivers() == GPU_DRIVER_VULKAN);
}

cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                                  cl_device_id *devices, cl_uint *num_devices)
{
    struct call call = API_CALL;
    if (!check_platform(&call, platform, "platform") ||
        !check_list_request(&call, num_entries, devices, num_devices, "devices"))
        return call.status;
    if (!devices && device_type & CL_DEVICE_TYPE_GPU && gpu_drivers() && is_loader_ranking(device_type, num_devices)) {
        *num_devices = count_for_ranking(device_type);
        return CL_SUCCESS;
    }
    cl_device_id found[MAX_ROOT_DEVICES];
    cl_uint count;
    if (find_devices(&call, device_type, found, &count) && devices)
        memcpy(devices, found, min_size(count, num_entries) * sizeof *found);
    if (num_devices)
        *num_devices = count;
    return call.status;
}
