#include "api/enqueue.h"

bool check_event_list(struct call *call, const cl_event *events, cl_uint count)
{
    if (!check_list(call, events, count, "event_list"))
        return false;
    for (cl_uint i = 0; i < count; i++)
        if (!check_event(call, events[i], "an entry of event_list"))
            return false;
    return true;
}

bool check_device_runs(struct call *call, cl_command_queue queue)
{
    const char *fault = device_fault(queue->device);
    return api_require(call, !fault, CL_OUT_OF_RESOURCES, "%s", fault);
}

bool place_on_device(struct call *call, cl_command_queue queue, cl_mem memory, char **address)
{
    if (!memory || !memory->residence)
        return true;
    *address = residence_address(memory, queue->device, *address);
    return *address ||
           (check_device_runs(call, queue) &&
            api_error(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, "the GPU has no room for a memory object of %zu bytes",
                      (memory->parent ? memory->parent : memory)->size));
}

bool check_enqueue(struct call *call, const struct enqueue *enqueue)
{
    if (!check_queue(call, enqueue->queue) || !check_device_runs(call, enqueue->queue))
        return false;
    if (!enqueue->wait_list != !enqueue->wait_count)
        return api_error(call, CL_INVALID_EVENT_WAIT_LIST,
                         "event_wait_list is %sNULL, but num_events_in_wait_list is %u",
                         enqueue->wait_list ? "not " : "", enqueue->wait_count);
    for (cl_uint i = 0; i < enqueue->wait_count; i++) {
        cl_event event = enqueue->wait_list[i];
        if (!object_is(event, OBJECT_EVENT))
            return api_error(call, CL_INVALID_EVENT_WAIT_LIST, "event_wait_list[%u] is not an event", i);
        if (event->context != call->context)
            return api_error(call, CL_INVALID_CONTEXT, "event_wait_list[%u] belongs to another context", i);
    }
    return true;
}

cl_event enqueue_prepare(struct call *call, const struct enqueue *enqueue, struct command_shape shape)
{
    cl_event command = command_create(enqueue->queue, &shape, enqueue->wait_count);
    check_allocated(call, command);
    return command;
}

static bool wait_for_command(struct call *call, cl_event command)
{
    cl_int status = event_wait(command);
    if (status < 0 && !check_device_runs(call, command->queue))
        return false;
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return api_error(call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                         "an event in event_wait_list, or a command ahead in the queue, failed");
    return api_require(call, status == CL_COMPLETE, CL_OUT_OF_RESOURCES, "the command failed with status %d", status);
}

bool enqueue_submit(struct call *call, const struct enqueue *enqueue, cl_event command)
{
    if (enqueue->queue->only_records) {
        *enqueue->event = command;
        return true;
    }
    command->work.is_observed = enqueue->event || enqueue->blocking;
    bool succeeded =
        check_allocated(call, queue_submit(command, enqueue->wait_list, enqueue->wait_count, enqueue->blocking)) &&
        (!enqueue->blocking || wait_for_command(call, command));
    if (succeeded && enqueue->event)
        *enqueue->event = command;
    else
        object_release(command);
    return succeeded;
}

bool enqueue_nothing(struct call *call, const struct enqueue *enqueue, cl_command_type type)
{
    cl_event command = enqueue_prepare(call, enqueue, (struct command_shape){.type = type});
    return command && enqueue_submit(call, enqueue, command);
}
