#include "api/enqueue.h"
#include "api/info.h"
#include "core/callback.h"

cl_event CL_API_CALL clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    if (!check_context(&call, context))
        return api_result(&call, NULL, errcode_ret);
    cl_event event = user_event_create(context);
    check_allocated(&call, event);
    return api_result(&call, event, errcode_ret);
}

cl_int CL_API_CALL clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    struct call call = API_CALL;
    if (check_event(&call, event, "event") &&
        api_require(&call, event->type == CL_COMMAND_USER, CL_INVALID_EVENT,
                    "event is a command's, not a user event") &&
        api_require(&call, execution_status <= CL_COMPLETE, CL_INVALID_VALUE,
                    "execution_status %d is neither CL_COMPLETE nor negative", execution_status) &&
        !event_set_status(event, execution_status))
        api_error(&call, CL_INVALID_OPERATION, "event already has its final status");
    return call.status;
}

cl_int CL_API_CALL clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    struct call call = API_CALL;
    if (!check_event_list(&call, event_list, num_events))
        return call.status;
    for (cl_uint i = 0; i < num_events; i++) {
        cl_int status = event_wait(event_list[i]);
        if (status < 0 && call.status == CL_SUCCESS)
            api_error(&call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event_list[%u] ended with status %d", i,
                      status);
    }
    return call.status;
}

cl_int CL_API_CALL clSetEventCallback(cl_event event, cl_int command_exec_callback_type, event_listener *pfn_notify,
                                      void *user_data)
{
    struct call call = API_CALL;
    cl_int trigger = command_exec_callback_type;
    if (check_event(&call, event, "event") && check_pointer(&call, pfn_notify, "pfn_notify") &&
        api_require(&call, trigger >= CL_COMPLETE && trigger <= CL_SUBMITTED, CL_INVALID_VALUE,
                    "command_exec_callback_type %d is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE", trigger))
        check_allocated(&call, callback_add(event, trigger, pfn_notify, user_data));
    return call.status;
}

cl_int CL_API_CALL clRetainEvent(cl_event event)
{
    return api_retain(__func__, event, OBJECT_EVENT);
}

cl_int CL_API_CALL clReleaseEvent(cl_event event)
{
    return api_release(__func__, event, OBJECT_EVENT);
}

static void execution_status(const void *subject, struct info_reply *reply)
{
    event_hurry((cl_event)subject);
    INFO_APPEND(reply, cl_int, event_status((cl_event)subject));
}

#define EVENT_FIELD(query, type, member) INFO_FIELD(query, struct _cl_event, type, member)

static const struct info_row event_info[] = {
    EVENT_FIELD(CL_EVENT_COMMAND_QUEUE, cl_command_queue, queue),
    EVENT_FIELD(CL_EVENT_CONTEXT, cl_context, context),
    EVENT_FIELD(CL_EVENT_COMMAND_TYPE, cl_command_type, type),
    INFO_COMPUTED(CL_EVENT_COMMAND_EXECUTION_STATUS, execution_status),
    INFO_COMPUTED(CL_EVENT_REFERENCE_COUNT, info_reference_count),
    {0},
};

cl_int CL_API_CALL clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_event(&call, event, "event"))
        return call.status;
    return info_answer(&call, event_info, event, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}

static void own_end(const void *subject, struct info_reply *reply)
{
    const struct _cl_event *event = subject;
    INFO_APPEND(reply, cl_ulong, event->own_end ? event->own_end : event->times[TIME_ENDED]);
}

static const struct info_row profiling_info[] = {
    EVENT_FIELD(CL_PROFILING_COMMAND_QUEUED, cl_ulong, times[TIME_QUEUED]),
    EVENT_FIELD(CL_PROFILING_COMMAND_SUBMIT, cl_ulong, times[TIME_SUBMITTED]),
    EVENT_FIELD(CL_PROFILING_COMMAND_START, cl_ulong, times[TIME_STARTED]),
    INFO_COMPUTED(CL_PROFILING_COMMAND_END, own_end),
    EVENT_FIELD(CL_PROFILING_COMMAND_COMPLETE, cl_ulong, times[TIME_ENDED]),
    {0},
};

cl_int CL_API_CALL clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_event(&call, event, "event") ||
        !api_require(&call, event->is_profiled, CL_PROFILING_INFO_NOT_AVAILABLE,
                     "event is not from a queue with CL_QUEUE_PROFILING_ENABLE") ||
        !api_require(&call, event_status(event) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
                     "event has not completed"))
        return call.status;
    return info_answer(&call, profiling_info, event, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
