/* Queues, and the commands that only order others. */
#include "api/device_queue.h"
#include "api/enqueue.h"
#include "api/info.h"
#include "api/properties.h"

static bool check_placement(struct call *call, cl_context context, cl_device_id device)
{
    return check_context(call, context) && check_object(call, device, OBJECT_DEVICE, "device") &&
           api_require(call, context_has_device(context, device), CL_INVALID_DEVICE, "device is not in the context") &&
           api_require(call, !device_fault(device), CL_OUT_OF_RESOURCES, "%s", device_fault(device));
}

static bool check_queue_properties(struct call *call, cl_device_id device, const cl_queue_properties *properties)
{
    static const cl_properties known[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE, 0};
    cl_properties bad = find_bad_property(properties, known);
    if (bad)
        return api_error(call, CL_INVALID_VALUE, BAD_PROPERTY, "properties", bad);
    cl_command_queue_properties flags = property_value(properties, CL_QUEUE_PROPERTIES, 0);
    if (flags & CL_QUEUE_ON_DEVICE)
        return check_device_queue_properties(call, device, properties);
    return check_flags(call, flags, QUEUE_MODES, "properties") &&
           api_require(call, !find_bad_property(properties, (cl_properties[]){CL_QUEUE_PROPERTIES, 0}),
                       CL_INVALID_VALUE, "properties has CL_QUEUE_SIZE, which is for device-side queues");
}

cl_command_queue CL_API_CALL clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                                const cl_queue_properties *properties,
                                                                cl_int *errcode_ret)
{
    struct call call = API_CALL;
    if (!check_placement(&call, context, device) || !check_queue_properties(&call, device, properties))
        return api_result(&call, NULL, errcode_ret);
    cl_command_queue queue = queue_create(context, device, property_value(properties, CL_QUEUE_PROPERTIES, 0));
    if (check_allocated(&call, queue))
        queue->property_count = copy_properties(queue->properties, properties);
    cl_uint size = (cl_uint)property_value(properties, CL_QUEUE_SIZE, 0);
    if (queue && queue->flags & CL_QUEUE_ON_DEVICE)
        queue = queue_place_on_device(queue, size ? size : USUAL_DEVICE_QUEUE_SIZE);
    return api_result(&call, queue, errcode_ret);
}

cl_command_queue CL_API_CALL clCreateCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue_properties properties, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    if (!check_placement(&call, context, device) || !check_flags(&call, properties, QUEUE_MODES, "properties"))
        return api_result(&call, NULL, errcode_ret);
    cl_command_queue queue = queue_create(context, device, properties);
    check_allocated(&call, queue);
    return api_result(&call, queue, errcode_ret);
}

cl_int CL_API_CALL clSetCommandQueueProperty(cl_command_queue command_queue, cl_command_queue_properties properties,
                                             cl_bool enable, cl_command_queue_properties *old_properties)
{
    struct call call = API_CALL;
    if (!check_queue(&call, command_queue) || !check_flags(&call, properties, QUEUE_MODES, "properties"))
        return call.status;
    cl_command_queue_properties old = command_queue->flags, new = enable ? old | properties : old & ~properties;
    if ((old ^ new) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE && !check_allocated(&call, queue_finish(command_queue)))
        return call.status;
    command_queue->flags = new;
    if (old_properties)
        *old_properties = old;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clRetainCommandQueue(cl_command_queue command_queue)
{
    return api_retain(__func__, command_queue, OBJECT_QUEUE);
}

cl_int CL_API_CALL clReleaseCommandQueue(cl_command_queue command_queue)
{
    return api_release(__func__, command_queue, OBJECT_QUEUE);
}

static void current_flags(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_command_queue_properties, ((const struct _cl_command_queue *)subject)->flags);
}

static void list_properties(const void *subject, struct info_reply *reply)
{
    const struct _cl_command_queue *queue = subject;
    info_append(reply, queue->properties, queue->property_count * sizeof queue->properties[0]);
}

static void default_queue(const void *subject, struct info_reply *reply)
{
    const struct _cl_command_queue *queue = subject;
    INFO_APPEND(reply, cl_command_queue, queue_find_default(queue->context, queue->device, &(uint64_t){0}));
}

static void queue_size(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, device_queue_size(((const struct _cl_command_queue *)subject)->device_handle));
}

static const struct info_row queue_info[] = {
    INFO_FIELD(CL_QUEUE_CONTEXT, struct _cl_command_queue, cl_context, context),
    INFO_FIELD(CL_QUEUE_DEVICE, struct _cl_command_queue, cl_device_id, device),
    INFO_COMPUTED(CL_QUEUE_REFERENCE_COUNT, info_reference_count),
    INFO_COMPUTED(CL_QUEUE_PROPERTIES, current_flags),
    INFO_COMPUTED(CL_QUEUE_PROPERTIES_ARRAY, list_properties),
    INFO_COMPUTED(CL_QUEUE_DEVICE_DEFAULT, default_queue),
    INFO_COMPUTED(CL_QUEUE_SIZE, queue_size),
    {0},
};

cl_int CL_API_CALL clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_any_queue(&call, command_queue) ||
        !api_require(&call, param_name != CL_QUEUE_SIZE || command_queue->device_handle, CL_INVALID_COMMAND_QUEUE,
                     "command_queue is on the host, and CL_QUEUE_SIZE is for device-side queues"))
        return call.status;
    return info_answer(&call, queue_info, command_queue, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}

/* Every command goes to its device as soon as it is ready. */
cl_int CL_API_CALL clFlush(cl_command_queue command_queue)
{
    struct call call = API_CALL;
    if (check_queue(&call, command_queue) && command_queue->stream)
        gpu_operations(command_queue->device)->flush(command_queue->stream);
    return call.status;
}

cl_int CL_API_CALL clFinish(cl_command_queue command_queue)
{
    struct call call = API_CALL;
    if (check_queue(&call, command_queue) && check_allocated(&call, queue_finish(command_queue)))
        check_device_runs(&call, command_queue);
    return call.status;
}

static cl_int enqueue_ordering(const char *name, cl_command_type type, struct enqueue enqueue)
{
    struct call call = {.name = name};
    if (check_enqueue(&call, &enqueue))
        enqueue_nothing(&call, &enqueue, type);
    return call.status;
}

cl_int CL_API_CALL clEnqueueMarkerWithWaitList(cl_command_queue command_queue, WAIT_PARAMETERS)
{
    return enqueue_ordering(__func__, CL_COMMAND_MARKER, ENQUEUE(false));
}

cl_int CL_API_CALL clEnqueueBarrierWithWaitList(cl_command_queue command_queue, WAIT_PARAMETERS)
{
    return enqueue_ordering(__func__, CL_COMMAND_BARRIER, ENQUEUE(false));
}

cl_int CL_API_CALL clEnqueueMarker(cl_command_queue command_queue, cl_event *event)
{
    struct call call = API_CALL;
    if (check_queue(&call, command_queue) && check_pointer(&call, event, "event"))
        enqueue_nothing(&call, &(struct enqueue){.queue = command_queue, .event = event}, CL_COMMAND_MARKER);
    return call.status;
}

cl_int CL_API_CALL clEnqueueBarrier(cl_command_queue command_queue)
{
    return enqueue_ordering(__func__, CL_COMMAND_BARRIER, (struct enqueue){.queue = command_queue});
}

cl_int CL_API_CALL clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events,
                                          const cl_event *event_list)
{
    struct call call = API_CALL;
    struct enqueue enqueue = {.queue = command_queue, .wait_count = num_events, .wait_list = event_list};
    if (check_queue(&call, command_queue) && check_event_list(&call, event_list, num_events))
        enqueue_nothing(&call, &enqueue, CL_COMMAND_BARRIER);
    return call.status;
}
