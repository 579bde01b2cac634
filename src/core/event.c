/* The graph takes no lock. Each event has a list of those that wait for it, which its end closes, and each command
 * counts what it still waits for. Whoever brings that count to zero moves the command on. */
#include "core/event.h"

#include "core/callback.h"
#include "core/process.h"
#include "core/queue.h"
#include "util/clock.h"
#include "util/futex.h"
#include "util/numbers.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>

/* About what it costs to sleep and be woken. */
#define WAIT_SPIN_NANOSECONDS 50000

/* Stands for the list of dependents of an event that has ended. */
static struct edge closed_list;

static void release_resources(cl_event command)
{
    if (command->release_details)
        command->release_details(command->work.details);
    command->release_details = NULL;
    while (command->memory_count)
        object_drop(command->memories[--command->memory_count]);
}

static void destroy_event(void *object)
{
    cl_event event = object;
    release_resources(event);
    object_drop(event->queue ? (void *)event->queue : event->context);
    free(event);
}

static cl_event allocate_event(cl_context context, cl_command_type type, cl_int status, size_t size)
{
    cl_event event = malloc(size);
    if (!event)
        return NULL;
    *event = (struct _cl_event){
        .context = context, .type = type, .status = status, .blockers = 1, .generation = process_generation()};
    object_init(&event->object, OBJECT_EVENT, destroy_event);
    return event;
}

cl_event command_create(cl_command_queue queue, const struct command_shape *shape, cl_uint wait_count)
{
    size_t edge_count = (size_t)wait_count + 1; /* the queue's order adds one */
    size_t memories_offset = sizeof(struct _cl_event) + edge_count * sizeof(struct edge);
    size_t details_offset = round_up(memories_offset + shape->memory_count * sizeof(cl_mem), alignof(max_align_t));
    size_t size;
    if (__builtin_add_overflow(details_offset, shape->details_size, &size))
        return NULL;
    cl_event command = allocate_event(queue->context, shape->type, CL_QUEUED, size);
    if (!command)
        return NULL;
    object_hold(queue);
    command->queue = queue;
    command->spare_edges = (struct edge *)(command + 1);
    command->memories = (cl_mem *)((char *)command + memories_offset);
    command->work = (struct work){.kind = shape->kind, .details = (char *)command + details_offset, .sequence = queue};
    command->is_profiled = atomic_load(&queue->flags) & CL_QUEUE_PROFILING_ENABLE;
    if (command->is_profiled)
        command->times[TIME_QUEUED] = clock_nanoseconds();
    return command;
}

cl_event user_event_create(cl_context context)
{
    cl_event event = allocate_event(context, CL_COMMAND_USER, CL_SUBMITTED, sizeof *event);
    if (event)
        object_hold(context);
    return event;
}

void command_use_memory(cl_event command, cl_mem memory)
{
    object_hold(memory);
    command->memories[command->memory_count++] = memory;
}

cl_int event_status(cl_event event)
{
    cl_int status = atomic_load(&event->status);
    bool lost_in_fork = status > CL_COMPLETE && event->queue && event->generation != process_generation();
    return lost_in_fork ? CL_OUT_OF_RESOURCES : status;
}

static bool add_dependent(cl_event event, cl_event command)
{
    struct edge *edge = command->spare_edges++;
    *edge = (struct edge){atomic_load(&event->dependents), command};
    atomic_fetch_add(&command->blockers, 1);
    while (edge->next != &closed_list)
        if (atomic_compare_exchange_weak(&event->dependents, &edge->next, edge))
            return true;
    atomic_fetch_sub(&command->blockers, 1);
    return false;
}

void event_depend(cl_event command, cl_event event)
{
    bool has_ended = event_status(event) <= CL_COMPLETE || !add_dependent(event, command);
    if (has_ended && event_status(event) < 0)
        atomic_store(&command->doomed, true);
}

static void record_time(cl_event event, enum event_time time)
{
    if (event->is_profiled)
        event->times[time] = clock_nanoseconds();
}

static void change_status(cl_event event, cl_int status)
{
    atomic_store(&event->status, status);
    callbacks_collect(event);
}

/* Adds to *ready the commands that waited for nothing else, and drops the hold that the event had while it ran. */
static void end_event(cl_event event, cl_int status, cl_event *ready)
{
    record_time(event, TIME_ENDED);
    release_resources(event);
    change_status(event, status);
    if (atomic_load(&event->has_sleepers))
        futex_wake(&event->status, INT_MAX);
    if (event->queue)
        queue_forget(event);
    for (struct edge *edge = atomic_exchange(&event->dependents, &closed_list), *next; edge; edge = next) {
        next = edge->next;
        cl_event dependent = edge->dependent;
        if (status < 0)
            atomic_store(&dependent->doomed, true);
        if (atomic_fetch_sub(&dependent->blockers, 1) == 1) {
            dependent->next_ready = *ready;
            *ready = dependent;
        }
    }
    object_drop(event);
}

static struct device *device_of(cl_event command)
{
    return command->queue->device->backend;
}

/* Returns whether a command that has become ready needs its device. Otherwise it has ended. */
static bool prepare_for_device(cl_event command, cl_event *ready)
{
    if (atomic_load(&command->doomed)) {
        end_event(command, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, ready);
        return false;
    }
    record_time(command, TIME_SUBMITTED);
    if (command->work.kind == WORK_NONE) {
        record_time(command, TIME_STARTED);
        end_event(command, CL_COMPLETE, ready);
        return false;
    }
    change_status(command, CL_SUBMITTED);
    return true;
}

static void submit(cl_event command, bool caller_waits, cl_event *ready)
{
    struct device *device = device_of(command);
    if (device->operations->submit(device, &command->work, caller_waits))
        return;
    context_report(command->context, "a command failed: CL_OUT_OF_RESOURCES: the device could not start a thread");
    end_event(command, CL_OUT_OF_RESOURCES, ready);
}

/* Moves on the ready commands and all that their ends make ready. The last is returned, not submitted, if it is for
 * the idle device and no callback would delay it. */
static struct work *advance(cl_event ready, const struct device *idle_device)
{
    while (ready) {
        cl_event command = ready;
        ready = command->next_ready;
        if (!prepare_for_device(command, &ready))
            continue;
        if (!ready && device_of(command) == idle_device && !callbacks_are_due())
            return &command->work;
        submit(command, false, &ready);
    }
    callbacks_run();
    return NULL;
}

void event_launch(cl_event command, bool caller_waits)
{
    object_hold(command);
    if (atomic_fetch_sub(&command->blockers, 1) != 1)
        return;
    cl_event ready = NULL;
    if (prepare_for_device(command, &ready))
        submit(command, caller_waits, &ready);
    advance(ready, NULL);
}

bool event_set_status(cl_event event, cl_int status)
{
    if (!atomic_exchange(&event->blockers, 0))
        return false;
    cl_event ready = NULL;
    object_hold(event);
    end_event(event, status, &ready);
    advance(ready, NULL);
    return true;
}

static cl_event command_of(struct work *work)
{
    return (cl_event)((char *)work - offsetof(struct _cl_event, work));
}

void work_started(struct work *work)
{
    cl_event command = command_of(work);
    record_time(command, TIME_STARTED);
    change_status(command, CL_RUNNING);
    callbacks_run();
}

struct work *work_finished(struct work *work, cl_int status)
{
    cl_event command = command_of(work);
    const struct device *device = device_of(command);
    cl_event ready = NULL;
    end_event(command, status, &ready);
    return advance(ready, device);
}

static bool help_device(cl_event event)
{
    if (!event->queue)
        return false;
    struct awaited awaited = {&event->work, &event->status, event->follows_queue ? event->queue : NULL};
    struct device *device = device_of(event);
    return device->operations->help(device, &awaited);
}

/* Returns when the event has ended, or when there has been nothing to do for a while. */
static void wait_actively(cl_event event)
{
    uint64_t idle_since = 0;
    while (event_status(event) > CL_COMPLETE) {
        if (help_device(event))
            idle_since = 0;
        else if (!idle_since)
            idle_since = clock_nanoseconds();
        else if (clock_nanoseconds() - idle_since > WAIT_SPIN_NANOSECONDS)
            return;
        else
            spin_pause();
    }
}

cl_int event_wait(cl_event event)
{
    wait_actively(event);
    cl_int status = event_status(event);
    if (status <= CL_COMPLETE)
        return status;
    atomic_store(&event->has_sleepers, true);
    while ((status = event_status(event)) > CL_COMPLETE)
        futex_wait(&event->status, status);
    return status;
}
