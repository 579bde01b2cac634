#include "core/context.h"
#include "api/gl.h"
#include "api/info.h"
#include "api/platform.h"
#include "api/properties.h"

#include <inttypes.h>

_Static_assert(sizeof(cl_context_properties) == sizeof(cl_properties), "one reader serves both kinds of list");

struct context_request {
    const cl_properties *properties;
    context_listener *listener;
    void *listener_data;
};

static bool check_request(struct call *call, const struct context_request *request)
{
    static const cl_properties known[] = {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC, GL_PROPERTY_NAMES, 0};
    cl_properties bad = find_bad_property(request->properties, known);
    if (bad)
        return api_error(call, CL_INVALID_PROPERTY, BAD_PROPERTY, "properties", bad);
    cl_properties platform = property_value(request->properties, CL_CONTEXT_PLATFORM, (uintptr_t)&the_platform);
    cl_properties user_sync = property_value(request->properties, CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
    return api_require(call, platform == (uintptr_t)&the_platform, CL_INVALID_PLATFORM,
                       "properties names a platform that is not Clarion") &&
           api_require(call, user_sync <= CL_TRUE, CL_INVALID_PROPERTY,
                       "properties gives CL_CONTEXT_INTEROP_USER_SYNC the value %" PRIu64 ", not CL_TRUE or CL_FALSE",
                       user_sync) &&
           api_require(call, request->listener || !request->listener_data, CL_INVALID_VALUE,
                       "user_data is given, but pfn_notify is NULL");
}

static bool check_devices(struct call *call, const cl_device_id *devices, cl_uint count)
{
    if (!check_list(call, devices, count, "devices"))
        return false;
    for (cl_uint i = 0; i < count; i++)
        if (!object_is(devices[i], OBJECT_DEVICE))
            return api_error(call, CL_INVALID_DEVICE, "devices[%u] is not one of Clarion's devices", i);
    return true;
}

static cl_context create_context(struct call *call, const struct context_request *request, const cl_device_id *devices,
                                 cl_uint count)
{
    for (cl_uint i = 0; i < count; i++) {
        const char *fault = gpu_operations(devices[i]) ? gpu_operations(devices[i])->start(devices[i]->backend) : NULL;
        if (!api_require(call, !fault, CL_DEVICE_NOT_AVAILABLE, "%s", fault))
            return NULL;
    }
    cl_context context = context_create(devices, count);
    if (!check_allocated(call, context))
        return NULL;
    context->listener = request->listener;
    context->listener_data = request->listener_data;
    context->property_count = copy_properties(context->properties, request->properties);
    if (attach_gl(call, context))
        return context;
    object_release(context);
    return NULL;
}

cl_context CL_API_CALL clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                                       const cl_device_id *devices, context_listener *pfn_notify, void *user_data,
                                       cl_int *errcode_ret)
{
    struct call call = API_CALL;
    struct context_request request = {(const cl_properties *)properties, pfn_notify, user_data};
    bool is_valid = check_request(&call, &request) && check_devices(&call, devices, num_devices);
    return api_result(&call, is_valid ? create_context(&call, &request, devices, num_devices) : NULL, errcode_ret);
}

cl_context CL_API_CALL clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                               context_listener *pfn_notify, void *user_data, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    struct context_request request = {(const cl_properties *)properties, pfn_notify, user_data};
    cl_device_id devices[MAX_ROOT_DEVICES];
    cl_uint count;
    bool is_valid = check_request(&call, &request) && find_devices(&call, device_type, devices, &count);
    return api_result(&call, is_valid ? create_context(&call, &request, devices, count) : NULL, errcode_ret);
}

cl_int CL_API_CALL clRetainContext(cl_context context)
{
    return api_retain(__func__, context, OBJECT_CONTEXT);
}

cl_int CL_API_CALL clReleaseContext(cl_context context)
{
    return api_release(__func__, context, OBJECT_CONTEXT);
}

cl_int CL_API_CALL clSetContextDestructorCallback(cl_context context, context_destructor *pfn_notify, void *user_data)
{
    struct call call = API_CALL;
    if (check_context(&call, context) && check_pointer(&call, pfn_notify, "pfn_notify"))
        check_allocated(&call, destructor_add(&context->destructors, (void (*)(void))pfn_notify, user_data));
    return call.status;
}

static void list_devices(const void *subject, struct info_reply *reply)
{
    const struct _cl_context *context = subject;
    info_append(reply, context->devices, context->device_count * sizeof(cl_device_id));
}

static void list_properties(const void *subject, struct info_reply *reply)
{
    const struct _cl_context *context = subject;
    info_append(reply, context->properties, context->property_count * sizeof context->properties[0]);
}

static const struct info_row context_info[] = {
    INFO_COMPUTED(CL_CONTEXT_REFERENCE_COUNT, info_reference_count),
    INFO_FIELD(CL_CONTEXT_NUM_DEVICES, struct _cl_context, cl_uint, device_count),
    INFO_COMPUTED(CL_CONTEXT_DEVICES, list_devices),
    INFO_COMPUTED(CL_CONTEXT_PROPERTIES, list_properties),
    {0},
};

cl_int CL_API_CALL clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                                    void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_context(&call, context))
        return call.status;
    return info_answer(&call, context_info, context, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
