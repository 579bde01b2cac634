#include "core/queue.h"

#include "core/process.h"

#include <stdlib.h>

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;
    process_lock();
    *queue->link = queue->next;
    if (queue->next)
        queue->next->link = queue->link;
    process_unlock();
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
    process_lock();
    queue->link = &context->queues;
    queue->next = context->queues;
    if (queue->next)
        queue->next->link = &queue->next;
    context->queues = queue;
    process_unlock();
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
    if (!is_in_order && command->is_streamed)
        command->work.sequence =
            gpu_operations(command->queue->device)->choose_stream(command->queue->stream, &command->work);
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

struct sequel {
    _Atomic size_t awaited;
    _Atomic bool is_abandoned;
    cl_context context;
    void (*function)(cl_context context, void *subject);
    void *subject;
};

static void approach_sequel(void *details)
{
    struct sequel *sequel = *(struct sequel **)details;
    if (--sequel->awaited)
        return;
    if (!sequel->is_abandoned)
        sequel->function(sequel->context, sequel->subject);
    free(sequel);
}

static bool finish_before(cl_command_queue queue, struct sequel *sequel)
{
    struct command_shape shape = {.type = CL_COMMAND_MARKER, .details_size = sizeof(struct sequel *)};
    cl_event marker = command_create(queue, &shape, 0);
    if (!marker)
        return false;
    sequel->awaited++;
    *(struct sequel **)marker->work.details = sequel;
    marker->release_details = approach_sequel;
    marker->work.is_observed = true;
    append(marker);
    bool waits = !event_is_held_by_user(marker);
    event_launch(marker, waits);
    if (waits)
        event_wait(marker);
    object_release(marker);
    return true;
}

/* Holds the result, and drops the queue before it, which may be NULL. */
static cl_command_queue next_busy_queue(cl_context context, cl_command_queue previous)
{
    process_lock();
    cl_command_queue queue = previous ? previous->next : context->queues;
    while (queue && !(atomic_load(&queue->last) && object_hold_if_alive(queue)))
        queue = queue->next;
    process_unlock();
    if (previous)
        object_drop(previous);
    return queue;
}

bool queues_finish_then(cl_context context, void (*function)(cl_context context, void *subject), void *subject)
{
    struct sequel *sequel = malloc(sizeof *sequel);
    if (!sequel)
        return false;
    *sequel = (struct sequel){.awaited = 1, .context = context, .function = function, .subject = subject};
    bool has_memory = true;
    for (cl_command_queue queue = NULL; (queue = next_busy_queue(context, queue));)
        has_memory = has_memory && finish_before(queue, sequel);
    sequel->is_abandoned = !has_memory;
    approach_sequel((void *)&sequel);
    return has_memory; /* NOLINT(clang-analyzer-unix.Malloc): the last marker frees it */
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
