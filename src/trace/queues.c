/* Contexts, queues, events and waits. Every queue gets profiling, which a program that did not ask for it must not
 * be able to tell. */
#include "trace/backlog.h"
#include "trace/objects.h"

#include <stdlib.h>
#include <string.h>

typedef void context_callback(const char *, const void *, size_t, void *);

static cl_device_id first_device(cl_context context)
{
    cl_device_id devices[64] = {0};
    next()->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, (void *)devices, NULL);
    return devices[0];
}

static uint64_t track_context(const char *function, cl_context context, cl_device_id device)
{
    return object_add((struct object){.handle = context, .kind = OBJECT_CONTEXT},
                      (struct object_record){.device = device_id(device)}, function, NULL);
}

EXPORT cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                                  const cl_device_id *devices, context_callback *pfn_notify, void *user_data,
                                  cl_int *errcode_ret)
{
    CREATE(cl_context, next()->clCreateContext(properties, num_devices, devices, pfn_notify, user_data, &status),
           track_context(__func__, created, devices[0]));
}

EXPORT cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                          context_callback *pfn_notify, void *user_data, cl_int *errcode_ret)
{
    CREATE(cl_context, next()->clCreateContextFromType(properties, device_type, pfn_notify, user_data, &status),
           track_context(__func__, created, first_device(created)));
}

/* Counts the final 0 too. */
static size_t list_length(const cl_queue_properties *list)
{
    if (!list)
        return 0;
    size_t length = 0;
    while (list[length])
        length += 2;
    return length + 1;
}

static uint64_t track_queue(const char *function, cl_command_queue queue, cl_context context, cl_device_id device,
                            bool hidden, const cl_queue_properties *list)
{
    struct object object = {.handle = queue, .kind = OBJECT_QUEUE, .device = device, .profiling_hidden = hidden};
    size_t length = list_length(list);
    object.items = length ? malloc(length * sizeof *list) : NULL;
    if (list && object.items) {
        memcpy(object.items, list, length * sizeof *list);
        object.item_count = length;
    }
    struct object_record record = {.parent = object_copy(context, OBJECT_CONTEXT).id, .device = device_id(device)};
    return object_add(object, record, function, NULL);
}

static bool supports_profiling(cl_device_id device)
{
    cl_command_queue_properties supported = 0;
    next()->clGetDeviceInfo(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, sizeof supported, &supported, NULL);
    return supported & CL_QUEUE_PROFILING_ENABLE;
}

EXPORT cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties, cl_int *errcode_ret)
{
    bool hidden = !(properties & CL_QUEUE_PROFILING_ENABLE) && supports_profiling(device);
    if (hidden)
        properties |= CL_QUEUE_PROFILING_ENABLE;
    CREATE(cl_command_queue, next()->clCreateCommandQueue(context, device, properties, &status),
           track_queue(__func__, created, context, device, hidden, NULL));
}

enum { LONGEST_LIST = 64 };

/* Returns false when the list is to be used as it is. */
static bool add_profiling(const cl_queue_properties *list, cl_queue_properties extended[LONGEST_LIST])
{
    if (list_length(list) + 2 > LONGEST_LIST)
        return false;
    size_t length = 0, flags = SIZE_MAX;
    for (; list && list[length]; length += 2) {
        extended[length] = list[length];
        extended[length + 1] = list[length + 1];
        if (list[length] == CL_QUEUE_PROPERTIES)
            flags = length + 1;
    }
    if (flags == SIZE_MAX) {
        extended[length] = CL_QUEUE_PROPERTIES;
        flags = length + 1;
    }
    if (extended[flags] & CL_QUEUE_ON_DEVICE)
        backlog_expect_children();
    if (extended[flags] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE))
        return false;
    extended[flags] |= CL_QUEUE_PROFILING_ENABLE;
    return true;
}

EXPORT cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *properties, cl_int *errcode_ret)
{
    cl_queue_properties extended[LONGEST_LIST] = {0};
    bool hidden = add_profiling(properties, extended) && supports_profiling(device);
    CREATE(cl_command_queue,
           next()->clCreateCommandQueueWithProperties(context, device, hidden ? extended : properties, &status),
           track_queue(__func__, created, context, device, hidden, properties));
}

EXPORT cl_int clSetCommandQueueProperty(cl_command_queue command_queue, cl_command_queue_properties properties,
                                        cl_bool enable, cl_command_queue_properties *old_properties)
{
    cl_int status = next()->clSetCommandQueueProperty(command_queue, properties, enable, old_properties);
    trace_lock();
    struct object *queue = object_find(command_queue, OBJECT_QUEUE);
    if (status == CL_SUCCESS && queue && queue->profiling_hidden) {
        if (old_properties)
            *old_properties &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
        queue->profiling_hidden = !(properties & CL_QUEUE_PROFILING_ENABLE);
    }
    trace_unlock();
    return call_checked(__func__, status);
}

static cl_int original_list(cl_command_queue handle, size_t capacity, void *list, size_t *size_out)
{
    size_t size = 0;
    cl_int status = next()->clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size);
    if (status != CL_SUCCESS)
        return status;
    trace_lock();
    const struct object *queue = object_find(handle, OBJECT_QUEUE);
    size = queue ? queue->item_count * sizeof(cl_queue_properties) : 0;
    if (list && capacity < size)
        status = CL_INVALID_VALUE;
    else if (list && size)
        memcpy(list, queue->items, size);
    trace_unlock();
    if (size_out && status == CL_SUCCESS)
        *size_out = size;
    return status;
}

EXPORT cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                                    size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    bool hidden = object_copy(command_queue, OBJECT_QUEUE).profiling_hidden;
    if (hidden && param_name == CL_QUEUE_PROPERTIES_ARRAY)
        return call_checked_for(__func__, param_name,
                                original_list(command_queue, param_value_size, param_value, param_value_size_ret));
    cl_int status =
        next()->clGetCommandQueueInfo(command_queue, param_name, param_value_size, param_value, param_value_size_ret);
    if (hidden && param_name == CL_QUEUE_PROPERTIES && param_value && status == CL_SUCCESS) {
        cl_command_queue_properties flags;
        memcpy(&flags, param_value, sizeof flags);
        flags &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
        memcpy(param_value, &flags, sizeof flags);
    }
    return call_checked_for(__func__, param_name, status);
}

EXPORT cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size,
                                      void *param_value, size_t *param_value_size_ret)
{
    if (object_copy(event, OBJECT_EVENT).profiling_hidden)
        return call_checked_for(__func__, param_name, CL_PROFILING_INFO_NOT_AVAILABLE);
    return call_checked_for(
        __func__, param_name,
        next()->clGetEventProfilingInfo(event, param_name, param_value_size, param_value, param_value_size_ret));
}

EXPORT cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    CREATE(cl_event, next()->clCreateUserEvent(context, &status),
           object_add((struct object){.handle = created, .kind = OBJECT_EVENT}, (struct object_record){0}, __func__,
                      NULL));
}

EXPORT cl_int clFinish(cl_command_queue command_queue)
{
    uint64_t queue = object_copy(command_queue, OBJECT_QUEUE).id;
    struct call call = call_begin(__func__, ACTIVITY_WAIT);
    call_returned(&call, next()->clFinish(command_queue));
    call.record.subject = queue;
    backlog_collect(command_queue);
    return call_end(&call, NULL);
}

EXPORT cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    struct call call = call_begin(__func__, ACTIVITY_WAIT);
    call_returned(&call, next()->clWaitForEvents(num_events, event_list));
    backlog_collect(NULL);
    return call_end(&call, NULL);
}
