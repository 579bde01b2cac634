/* Creating, querying and replaying command buffers. */
#include "api/command_buffer.h"

#include "api/enqueue.h"
#include "api/info.h"
#include "api/properties.h"
#include "core/process.h"

bool check_command_buffer(struct call *call, cl_command_buffer_khr buffer)
{
    return check_object(call, buffer, OBJECT_COMMAND_BUFFER, "command_buffer") &&
           check_same_context(call, buffer->context, "command_buffer");
}

static bool check_buffer_properties(struct call *call, const cl_properties *properties)
{
    cl_properties bad =
        find_bad_property(properties, (cl_properties[]){CL_COMMAND_BUFFER_FLAGS_KHR, COMMAND_BUFFER_ASSERTS, 0});
    return api_require(call, !bad, CL_INVALID_VALUE, BAD_PROPERTY, "properties", bad) &&
           check_flags(call, property_value(properties, CL_COMMAND_BUFFER_FLAGS_KHR, 0),
                       CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR, "properties") &&
           check_flags(call, property_value(properties, COMMAND_BUFFER_ASSERTS, 0), ASSERT_NO_ADDITIONAL_WORK_GROUPS,
                       "properties");
}

cl_command_buffer_khr CL_API_CALL apiCreateCommandBuffer(cl_uint num_queues, const cl_command_queue *queues,
                                                         const cl_properties *properties, cl_int *errcode_ret)
{
    struct call call = {.name = "clCreateCommandBufferKHR"};
    bool is_valid =
        check_pointer(&call, queues, "queues") &&
        api_require(&call, num_queues == 1, CL_INVALID_VALUE, "num_queues is %u, not 1", num_queues) &&
        check_queue(&call, queues[0]) &&
        api_require(&call, device_capabilities(queues[0]->device)->has_command_buffers,
                    CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, "queues[0] is of a device without command buffers") &&
        check_buffer_properties(&call, properties);
    cl_command_buffer_khr buffer = is_valid ? command_buffer_create(queues[0]) : NULL;
    if (is_valid && check_allocated(&call, buffer))
        buffer->property_count = copy_properties(buffer->properties, properties);
    return api_result(&call, buffer, errcode_ret);
}

cl_int CL_API_CALL apiRetainCommandBuffer(cl_command_buffer_khr command_buffer)
{
    return api_retain("clRetainCommandBufferKHR", command_buffer, OBJECT_COMMAND_BUFFER);
}

cl_int CL_API_CALL apiReleaseCommandBuffer(cl_command_buffer_khr command_buffer)
{
    return api_release("clReleaseCommandBufferKHR", command_buffer, OBJECT_COMMAND_BUFFER);
}

cl_int CL_API_CALL apiFinalizeCommandBuffer(cl_command_buffer_khr command_buffer)
{
    struct call call = {.name = "clFinalizeCommandBufferKHR"};
    if (check_command_buffer(&call, command_buffer) && !command_buffer_finalise(command_buffer))
        api_error(&call, CL_INVALID_OPERATION, "command_buffer has been finalised already");
    return call.status;
}

static cl_uint state_of(const struct _cl_command_buffer_khr *buffer)
{
    process_lock();
    cl_uint state = buffer->incomplete_count ? COMMAND_BUFFER_STATE_FINALIZED : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
    if (!buffer->is_finalised)
        state = CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    process_unlock();
    return state;
}

cl_int CL_API_CALL apiEnqueueCommandBuffer(cl_uint num_queues, const cl_command_queue *queues,
                                           cl_command_buffer_khr command_buffer, WAIT_PARAMETERS)
{
    struct call call = {.name = "clEnqueueCommandBufferKHR"};
    if (!check_command_buffer(&call, command_buffer) ||
        !api_require(&call, state_of(command_buffer) == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR, CL_INVALID_OPERATION,
                     "command_buffer has not been finalised, or one of its kernels lacks an argument") ||
        !check_optional_list(&call, queues, num_queues, "queues") ||
        !api_require(&call, num_queues <= 1, CL_INVALID_VALUE, "num_queues is %u, not 0 or 1", num_queues))
        return call.status;
    cl_command_queue command_queue = queues ? queues[0] : command_buffer->queue;
    struct enqueue enqueue = ENQUEUE(false);
    if (!check_enqueue(&call, &enqueue) ||
        !api_require(&call, command_queue->device == command_buffer->queue->device, CL_INVALID_DEVICE,
                     "queues[0] is of another device than command_buffer was recorded for"))
        return call.status;
    cl_event command = command_buffer_replay(command_buffer, command_queue, num_events_in_wait_list);
    if (check_allocated(&call, command))
        enqueue_submit(&call, &enqueue, command);
    return call.status;
}

static void answer_state(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, state_of(subject));
}

static void answer_properties(const void *subject, struct info_reply *reply)
{
    const struct _cl_command_buffer_khr *buffer = subject;
    info_append(reply, buffer->properties, buffer->property_count * sizeof *buffer->properties);
}

static const struct info_row command_buffer_info[] = {
    INFO_FIELD(CL_COMMAND_BUFFER_QUEUES_KHR, struct _cl_command_buffer_khr, cl_command_queue, queue),
    INFO_CONSTANT(CL_COMMAND_BUFFER_NUM_QUEUES_KHR, cl_uint, 1),
    INFO_COMPUTED(CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR, info_reference_count),
    INFO_COMPUTED(CL_COMMAND_BUFFER_STATE_KHR, answer_state),
    INFO_COMPUTED(CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, answer_properties),
    INFO_FIELD(COMMAND_BUFFER_CONTEXT, struct _cl_command_buffer_khr, cl_context, context),
    {0},
};

cl_int CL_API_CALL apiGetCommandBufferInfo(cl_command_buffer_khr command_buffer, cl_uint param_name,
                                           size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = {.name = "clGetCommandBufferInfoKHR"};
    if (check_command_buffer(&call, command_buffer))
        info_answer(&call, command_buffer_info, command_buffer, param_name,
                    (struct info_request){param_value_size, param_value, param_value_size_ret});
    return call.status;
}
