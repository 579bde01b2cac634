/* Sends each call to the driver of its object, whose first word points to that driver's table. */
#include "loader/loader.h"

#include <stdbool.h>
#include <string.h>

/* clang-format off */
#define ERROR_FOR(object) _Generic((object), \
    cl_platform_id: CL_INVALID_PLATFORM, cl_device_id: CL_INVALID_DEVICE, cl_context: CL_INVALID_CONTEXT, \
    cl_command_queue: CL_INVALID_COMMAND_QUEUE, cl_mem: CL_INVALID_MEM_OBJECT, cl_sampler: CL_INVALID_SAMPLER, \
    cl_program: CL_INVALID_PROGRAM, cl_kernel: CL_INVALID_KERNEL, cl_event: CL_INVALID_EVENT)
/* clang-format on */

/* The object's driver's function, or null. */
#define FUNCTION(object, name) ((object) ? table_of(object)->icd.name : NULL)
#define WHY_NOT(object) ((object) ? CL_INVALID_OPERATION : ERROR_FOR(object))

static void *no_object(cl_int *error, cl_int status)
{
    if (error)
        *error = status;
    return NULL;
}

#define ROUTE_STATUS(name, ...)                                                                                        \
    static cl_int CL_API_CALL route_##name(PARAMETERS(__VA_ARGS__))                                                    \
    {                                                                                                                  \
        __typeof__(name) *function = FUNCTION(first, name);                                                            \
        return function ? function(ARGUMENTS(__VA_ARGS__)) : WHY_NOT(first);                                           \
    }
#define ROUTE_OBJECT(name, result, ...)                                                                                \
    static result CL_API_CALL route_##name(PARAMETERS(__VA_ARGS__), cl_int *error)                                     \
    {                                                                                                                  \
        __typeof__(name) *function = FUNCTION(first, name);                                                            \
        return function ? function(ARGUMENTS(__VA_ARGS__), error) : no_object(error, WHY_NOT(first));                  \
    }
PLAIN_FUNCTIONS(ROUTE_STATUS, ROUTE_OBJECT)

static cl_platform_id or_first(cl_platform_id platform)
{
    return platform || !loaded_platforms() ? platform : loaded_platforms()->id;
}

static cl_platform_id platform_among(const cl_context_properties *properties)
{
    for (; properties && *properties; properties += 2)
        if (*properties == CL_CONTEXT_PLATFORM)
            return (cl_platform_id)properties[1];
    return or_first(NULL);
}

static cl_int CL_API_CALL route_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? !room : !count)
        return CL_INVALID_VALUE;
    cl_uint found = 0;
    for (const struct platform *platform = loaded_platforms(); platform; platform = platform->next, found++)
        if (platforms && found < room)
            platforms[found] = platform->id;
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int CL_API_CALL route_clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t room,
                                                  void *value, size_t *size)
{
    platform = or_first(platform);
    return platform ? table_of(platform)->icd.clGetPlatformInfo(platform, query, room, value, size)
                    : CL_INVALID_PLATFORM;
}

static cl_int CL_API_CALL route_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                                               cl_device_id *devices, cl_uint *count)
{
    platform = or_first(platform);
    __typeof__(clGetDeviceIDs) *list = FUNCTION(platform, clGetDeviceIDs);
    return list ? list(platform, type, room, devices, count) : WHY_NOT(platform);
}

static cl_context CL_API_CALL route_clCreateContext(const cl_context_properties *properties, cl_uint count,
                                                    const cl_device_id *devices, error_callback *notify, void *data,
                                                    cl_int *error)
{
    if (!count || !devices)
        return no_object(error, CL_INVALID_VALUE);
    __typeof__(clCreateContext) *create = FUNCTION(*devices, clCreateContext);
    return create ? create(properties, count, devices, notify, data, error) : no_object(error, WHY_NOT(*devices));
}

static cl_context CL_API_CALL route_clCreateContextFromType(const cl_context_properties *properties,
                                                            cl_device_type type, error_callback *notify, void *data,
                                                            cl_int *error)
{
    cl_platform_id platform = platform_among(properties);
    __typeof__(clCreateContextFromType) *create = FUNCTION(platform, clCreateContextFromType);
    return create ? create(properties, type, notify, data, error) : no_object(error, WHY_NOT(platform));
}

static cl_int CL_API_CALL route_clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info query,
                                                      size_t room, void *value, size_t *size)
{
    cl_platform_id platform = platform_among(properties);
    __typeof__(clGetGLContextInfoKHR) *ask = FUNCTION(platform, clGetGLContextInfoKHR);
    return ask ? ask(properties, query, room, value, size) : WHY_NOT(platform);
}

static cl_int CL_API_CALL route_clWaitForEvents(cl_uint count, const cl_event *events)
{
    if (!count || !events)
        return CL_INVALID_VALUE;
    __typeof__(clWaitForEvents) *wait = FUNCTION(*events, clWaitForEvents);
    return wait ? wait(count, events) : WHY_NOT(*events);
}

static void *CL_API_CALL route_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    __typeof__(clSVMAlloc) *allocate = FUNCTION(context, clSVMAlloc);
    return allocate ? allocate(context, flags, size, alignment) : NULL;
}

static void CL_API_CALL route_clSVMFree(cl_context context, void *pointer)
{
    __typeof__(clSVMFree) *release = FUNCTION(context, clSVMFree);
    if (release)
        release(context, pointer);
}

/* It is only a hint, and names no platform. */
static cl_int CL_API_CALL route_clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

static cl_int CL_API_CALL route_suggestion(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                           const size_t *offset, const size_t *global_size, size_t *local_size)
{
    suggest_local_size *suggest = queue ? table_of(queue)->entries[SUGGESTION_ENTRY] : NULL;
    return suggest ? suggest(queue, kernel, dimensions, offset, global_size, local_size) : WHY_NOT(queue);
}

static bool has_suffix(const char *name, const char *suffix)
{
    size_t length = strlen(name), suffix_length = strlen(suffix);
    return suffix_length && length >= suffix_length && strcmp(name + length - suffix_length, suffix) == 0;
}

/* A function that any vendor may have comes from the first driver that has it, which is all that can be known here. */
static void *CL_API_CALL route_clGetExtensionFunctionAddress(const char *name)
{
    if (!name)
        return NULL;
    void *function = exported_extension_function(name);
    bool is_shared = has_suffix(name, "KHR") || has_suffix(name, "EXT");
    for (const struct platform *platform = loaded_platforms(); platform && !function; platform = platform->next)
        if (is_shared || has_suffix(name, platform->suffix))
            function = platform->find_function(name);
    return function;
}

static void *CL_API_CALL route_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    __typeof__(clGetExtensionFunctionAddressForPlatform) *find =
        FUNCTION(platform, clGetExtensionFunctionAddressForPlatform);
    return find && name ? find(platform, name) : NULL;
}

const union table *routing_table(void)
{
#define ENTRY(name, ...) .name = route_##name,
#define OTHER_ENTRY(result, name, ...) ENTRY(name)
    static union table table = {{PLAIN_FUNCTIONS(ENTRY, ENTRY) OTHER_FUNCTIONS(OTHER_ENTRY) ENTRY(clSVMFree)
                                     ENTRY(clUnloadCompiler) ENTRY(clGetGLContextInfoKHR)}};
    table.entries[SUGGESTION_ENTRY] = (void *)route_suggestion;
    return &table;
}
