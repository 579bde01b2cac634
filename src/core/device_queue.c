/* A launch copies the handles of its device-side queues, which are all that it needs, so it holds none of them. */
#include "core/process.h"
#include "core/queue.h"
#include "os/clock.h"

#include <stdarg.h>
#include <stdio.h>

/* The caller holds the process's lock. */
static cl_command_queue find_default(cl_context context, cl_device_id device)
{
    cl_command_queue queue = context->queues;
    while (queue && !(queue->is_default && queue->device == device && object_references(queue)))
        queue = queue->next;
    return queue;
}

cl_command_queue queue_find_default(cl_context context, cl_device_id device, uint64_t *handle)
{
    process_lock();
    cl_command_queue queue = find_default(context, device);
    *handle = queue ? queue->device_handle : 0;
    process_unlock();
    return queue;
}

void queue_make_default(cl_command_queue queue)
{
    process_lock();
    cl_command_queue earlier = find_default(queue->context, queue->device);
    if (earlier)
        earlier->is_default = false;
    queue->is_default = true;
    process_unlock();
}

cl_command_queue queue_place_on_device(cl_command_queue queue, uint32_t size)
{
    static _Atomic uint32_t serial;
    queue->device_handle = device_queue_handle(++serial, size);
    if (!(queue->flags & CL_QUEUE_ON_DEVICE_DEFAULT))
        return queue;
    process_lock();
    cl_command_queue earlier = find_default(queue->context, queue->device);
    if (earlier && !object_hold_if_alive(earlier))
        earlier = NULL;
    queue->is_default = !earlier;
    process_unlock();
    if (!earlier)
        return queue;
    object_retain(earlier);
    object_drop(earlier);
    object_release(queue);
    return earlier;
}

void work_awaits_children(struct work *work)
{
    if (command_of(work)->is_profiled)
        command_of(work)->own_end = clock_nanoseconds();
}

void work_report(const struct work *work, const char *format, ...)
{
    char line[LONGEST_REPORT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    context_report(command_of(work)->context, "%s", line);
}
