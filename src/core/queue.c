#include "core/queue.h"

#include "core/process.h"

#include <stdlib.h>

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;
    if (queue->stream)
        gpu_operations(queue->device)->close_stream(queue->stream);
    object_release(queue->context);
    object_release(queue->device);
    free(queue);
}

cl_command_queue queue_create(cl_context context, cl_device_id device, cl_command_queue_properties flags)
{
    cl_command_queue queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (struct _cl_command_queue){.context = context, .device = device, .flags = flags};
    if (gpu_operations(device) && !(queue->stream = gpu_operations(device)->open_stream(device->backend))) {
        free(queue);
        return NULL;
    }
    object_init(&queue->object, OBJECT_QUEUE, destroy_queue);
    object_retain(context);
    object_retain(device);
    return queue;
}

static void append(cl_event command)
{
    command->follows_queue = true;
    object_hold(command);
    cl_event previous = atomic_exchange(&command->queue->last, command);
    if (!previous)
        return;
    atomic_store_explicit(&previous->is_followed, true, memory_order_relaxed);
    event_follow(command, previous);
    object_drop(previous);
}

static cl_event create_marker(cl_command_queue queue, cl_uint wait_count)
{
    return command_create(queue, &(struct command_shape){.type = CL_COMMAND_MARKER}, wait_count);
}

/* A command that does not follow all earlier ones is joined to them by a hidden marker, for later ones to follow. */
static void place_out_of_order(cl_event command, cl_event join)
{
    cl_command_queue queue = command->queue;
    bool is_barrier = command->type == CL_COMMAND_BARRIER, follows_all = !join;
    cl_event replaced = NULL;
    if (follows_all)
        append(command);
    process_lock();
    if (!follows_all)
        event_follow(command, atomic_load(&queue->barrier));
    if (is_barrier) {
        object_hold(command);
        replaced = atomic_exchange(&queue->barrier, command);
    }
    process_unlock();
    if (replaced)
        object_drop(replaced);

    if (join) {
        event_depend(join, command);
        append(join);
        event_launch(join, false);
        object_release(join);
    }
}

bool queue_submit(cl_event command, const cl_event *wait_list, cl_uint wait_count, bool caller_waits)
{
    bool is_in_order = !(atomic_load(&command->queue->flags) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool follows_all =
        is_in_order || (!wait_count && (command->type == CL_COMMAND_BARRIER || command->type == CL_COMMAND_MARKER));
    cl_event join = follows_all ? NULL : create_marker(command->queue, 1);
    if (!follows_all && !join)
        return false;
    for (cl_uint i = 0; i < wait_count; i++) /* first, so that what follows the command learns whether it is gated */
        event_depend(command, wait_list[i]);
    if (is_in_order)
        append(command);
    else
        place_out_of_order(command, join);
    event_launch(command, caller_waits);
    return true;
}

bool queue_finish(cl_command_queue queue)
{
    if (!atomic_load(&queue->last)) {
        courier_linger(atomic_load(&queue->errand_count));
        return true;
    }
    cl_event marker = create_marker(queue, 0);
    if (!marker)
        return false;
    marker->work.is_observed = true;
    append(marker);
    event_launch(marker, true);
    event_wait(marker);
    object_release(marker);
    return true;
}

static void remove_if_there(_Atomic cl_event *place, cl_event command)
{
    cl_event expected = command;
    if (atomic_compare_exchange_strong(place, &expected, NULL))
        object_drop(command);
}

void queue_forget(cl_event command)
{
    /* Only a command that nothing follows can be the last, and asking saves a fight for the queue's cache line. */
    if (!atomic_load(&command->is_followed))
        remove_if_there(&command->queue->last, command);
    if (command->type == CL_COMMAND_BARRIER) {
        process_lock();
        remove_if_there(&command->queue->barrier, command);
        process_unlock();
    }
}
