/* The graph takes no lock. Each event has a list of those that wait for it, which its end closes, and each command
 * counts what it still waits for. Whoever brings that count to zero moves the command on.
 * A second list, of those that a GPU's stream will keep in order, closes as soon as the command is in the stream. */
#include "core/event.h"

#include "core/callback.h"
#include "core/process.h"
#include "core/queue.h"
#include "os/clock.h"
#include "util/lock.h"
#include "util/numbers.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* About what it costs to sleep and be woken. */
#define WAIT_SPIN_NANOSECONDS 50000

/* Stands for the list of dependents of an event that has ended. */
static struct edge closed_list;

static struct edge *first_edge(cl_event command)
{
    return (struct edge *)(command + 1);
}

static void release_resources(cl_event command)
{
    if (command->release_details)
        command->release_details(command->work.details);
    command->release_details = NULL;
    uint64_t errand_count = courier_count();
    while (command->memory_count)
        object_drop(command->uses[--command->memory_count].memory);
    if (courier_count() != errand_count)
        atomic_store(&command->queue->errand_count, courier_count());
    while (command->spare_edges != first_edge(command))
        if ((--command->spare_edges)->ahead)
            object_drop(command->spare_edges->ahead);
}

static void destroy_event(void *object)
{
    cl_event event = object;
    if (event->queue)
        release_resources(event);
    else if (event->blockers)
        event->context->unset_user_events--;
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
    size_t state_size = queue->stream ? gpu_operations(queue->device)->state_size : 0;
    size_t uses_offset = sizeof(struct _cl_event) + edge_count * sizeof(struct edge);
    size_t state_offset = round_up(uses_offset + shape->memory_count * sizeof(struct memory_use), alignof(max_align_t));
    size_t details_offset = round_up(state_offset + state_size, alignof(max_align_t));
    size_t size;
    if (__builtin_add_overflow(details_offset, shape->details_size, &size))
        return NULL;
    cl_event command = allocate_event(queue->context, shape->type, CL_QUEUED, size);
    if (!command)
        return NULL;
    object_hold(queue);
    command->queue = queue;
    command->spare_edges = first_edge(command);
    command->uses = (struct memory_use *)((char *)command + uses_offset);
    command->work = (struct work){.kind = shape->kind, .details = (char *)command + details_offset, .sequence = queue};
    command->is_profiled = atomic_load(&queue->flags) & CL_QUEUE_PROFILING_ENABLE;
    if (command->is_profiled)
        command->times[TIME_QUEUED] = clock_nanoseconds();
    if (queue->stream) {
        command->is_streamed = shape->kind != WORK_ERRAND;
        command->work.sequence = queue->stream;
        command->work.is_timed = command->is_profiled && command->is_streamed;
        command->work.state = memset((char *)command + state_offset, 0, state_size);
    }
    return command;
}

cl_event user_event_create(cl_context context)
{
    cl_event event = allocate_event(context, CL_COMMAND_USER, CL_SUBMITTED, sizeof *event);
    if (!event)
        return NULL;
    object_hold(context);
    event->is_gated = true;
    context->unset_user_events++;
    return event;
}

void command_use(cl_event command, struct memory_use use)
{
    object_hold(use.memory);
    command->uses[command->memory_count++] = use;
    command->work.must_gather |= use.memory->residence && use.flags & (USE_READS | USE_WRITES);
}

cl_int event_status(cl_event event)
{
    cl_int status = atomic_load(&event->status);
    bool lost_in_fork = status > CL_COMPLETE && event->queue && event->generation != process_generation();
    return lost_in_fork ? CL_OUT_OF_RESOURCES : status;
}

bool event_is_held_by_user(cl_event event)
{
    return event->is_gated && event_status(event) > CL_COMPLETE && event->context->unset_user_events;
}

static bool add_edge(struct edge *_Atomic *list, cl_event command, cl_event ahead)
{
    struct edge *edge = command->spare_edges++;
    *edge = (struct edge){atomic_load(list), command, ahead};
    atomic_fetch_add(&command->blockers, 1);
    while (edge->next != &closed_list)
        if (atomic_compare_exchange_weak(list, &edge->next, edge))
            return true;
    atomic_fetch_sub(&command->blockers, 1);
    return false;
}

void event_hurry(cl_event event)
{
    if (event->is_streamed && event_status(event) > CL_COMPLETE && !atomic_exchange(&event->work.is_urgent, true))
        gpu_operations(event->queue->device)->hurry(event->work.sequence);
}

/* Returns whether the command has to wait. */
static bool link_to(cl_event command, cl_event event)
{
    if (event_status(event) <= CL_COMPLETE)
        return false;
    if (event->is_gated)
        command->is_gated = true;
    if (event->work.sequence != command->work.sequence || !event->is_streamed || !command->is_streamed) {
        event_hurry(event);
        return add_edge(&event->dependents, command, NULL);
    }
    cl_event ahead = atomic_load(&event->doomed) ? NULL : event;
    if (ahead)
        object_hold(ahead);
    return add_edge(&event->followers, command, ahead);
}

void event_depend(cl_event command, cl_event event)
{
    if (!link_to(command, event) && (event_status(event) < 0 || atomic_load(&event->doomed)))
        atomic_store(&command->doomed, true);
}

void event_follow(cl_event command, cl_event earlier)
{
    if (earlier)
        link_to(command, earlier);
}

static void record_time(cl_event event, enum event_time time)
{
    if (event->is_profiled)
        event->times[time] = clock_nanoseconds();
}

static void change_status(cl_event event, cl_int status)
{
    atomic_store(&event->status, status);
    callbacks_send_due(event);
}

/* Adds to *ready the commands that waited for nothing else. */
static void close_list(struct edge *_Atomic *list, bool has_failed, cl_event *ready)
{
    for (struct edge *edge = atomic_exchange(list, &closed_list), *next; edge; edge = next) {
        next = edge->next;
        cl_event dependent = edge->dependent;
        if (has_failed)
            atomic_store(&dependent->doomed, true);
        if (atomic_fetch_sub(&dependent->blockers, 1) == 1) {
            dependent->next_ready = *ready;
            *ready = dependent;
        }
    }
}

/* Drops the hold that the event had while it ran. */
static void end_event(cl_event event, cl_int status, cl_event *ready)
{
    if (!event->work.is_timed)
        record_time(event, TIME_ENDED);
    if (event->queue)
        release_resources(event);
    change_status(event, status);
    if (atomic_load(&event->has_sleepers))
        futex_wake(&event->status, INT_MAX);
    if (event->queue)
        queue_forget(event);
    close_list(&event->dependents, status < 0, ready);
    object_drop(event);
}

static struct device *device_of(cl_event command)
{
    return command->queue->device->backend;
}

static void join_stream(cl_event command, bool caller_waits, cl_event *ready)
{
    struct device *device = device_of(command);
    record_time(command, TIME_SUBMITTED);
    if (!atomic_load(&command->doomed))
        change_status(command, CL_SUBMITTED);
    object_hold(command); /* another thread may end it at once */
    if (!device->operations->submit(device, &command->work, caller_waits))
        end_event(command, CL_OUT_OF_RESOURCES, ready);
    close_list(&command->followers, atomic_load(&command->doomed), ready);
    object_drop(command);
}

/* Returns whether a command that has become ready is still to be submitted. Otherwise it has ended or is streamed. */
static bool prepare_for_device(cl_event command, bool caller_waits, cl_event *ready)
{
    if (command->is_streamed) {
        join_stream(command, caller_waits, ready);
        return false;
    }
    if (atomic_load(&command->doomed)) {
        end_event(command, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, ready);
        return false;
    }
    record_time(command, TIME_SUBMITTED);
    if (command->work.kind == WORK_NONE && !command->work.must_gather) {
        record_time(command, TIME_STARTED);
        end_event(command, CL_COMPLETE, ready);
        return false;
    }
    change_status(command, CL_SUBMITTED);
    return true;
}

static void run_errand_work(void *subject)
{
    cl_event command = subject;
    struct errand_work *work = command->work.details;
    struct ready_commands ready = {0};
    work_started(&command->work);
    work_finished(&command->work, &(struct work_outcome){.status = work->function(work)}, &ready);
    work_advance(ready, false);
}

static void submit(cl_event command, bool caller_waits, cl_event *ready)
{
    struct device *device = device_of(command);
    if (command->work.kind == WORK_ERRAND
            ? courier_send(&((struct errand_work *)command->work.details)->errand, run_errand_work, command)
            : device->operations->submit(device, &command->work, caller_waits))
        return;
    context_report(command->context, "a command failed: CL_OUT_OF_RESOURCES: the driver could not start a thread");
    end_event(command, CL_OUT_OF_RESOURCES, ready);
}

/* Moves on the ready commands and all that their ends make ready. The last is returned, not submitted, if it is for
 * the idle device. */
static struct work *advance(cl_event ready, const struct device *idle_device)
{
    while (ready) {
        cl_event command = ready;
        ready = command->next_ready;
        if (!prepare_for_device(command, false, &ready))
            continue;
        if (!ready && device_of(command) == idle_device && command->work.kind != WORK_ERRAND)
            return &command->work;
        submit(command, false, &ready);
    }
    return NULL;
}

void event_launch(cl_event command, bool caller_waits)
{
    object_hold(command);
    if (atomic_fetch_sub(&command->blockers, 1) != 1)
        return;
    cl_event ready = NULL;
    if (prepare_for_device(command, caller_waits, &ready))
        submit(command, caller_waits, &ready);
    advance(ready, NULL);
}

bool event_set_status(cl_event event, cl_int status)
{
    if (!atomic_exchange(&event->blockers, 0))
        return false;
    event->context->unset_user_events--;
    uint64_t errand_count = courier_count();
    cl_event ready = NULL;
    object_hold(event);
    end_event(event, status, &ready);
    advance(ready, NULL);
    courier_linger_if_beyond(errand_count);
    return true;
}

static cl_int claim_uses(cl_event command, bool may_copy)
{
    for (const struct memory_use *use = command->uses; use < command->uses + command->memory_count; use++) {
        cl_int status = residence_claim(use, command->queue->device, may_copy);
        if (status < 0 && may_copy)
            context_report(command->context, "a command failed: its %zu bytes could not be moved between devices",
                           use->size);
        if (status != CL_COMPLETE)
            return may_copy ? status : CL_QUEUED;
    }
    return CL_COMPLETE;
}

/* All the steps of a sequence run on one device, so none takes away what another has gathered. */
cl_int work_gather(struct work *work, bool may_copy)
{
    cl_int status = claim_uses(command_of(work), may_copy);
    const struct sequence_work *sequence = work->details;
    for (size_t i = 0; work->kind == WORK_SEQUENCE && i < sequence->count && status == CL_COMPLETE; i++)
        if (sequence->steps[i])
            status = claim_uses(command_of(sequence->steps[i]), may_copy);
    work->must_gather = status != CL_COMPLETE;
    return status;
}

void work_started(struct work *work)
{
    cl_event command = command_of(work);
    record_time(command, TIME_STARTED);
    change_status(command, CL_RUNNING);
}

void work_finished(struct work *work, const struct work_outcome *outcome, struct ready_commands *ready)
{
    cl_event command = command_of(work);
    if (outcome->reason)
        context_report(command->context, "a command failed: CL_OUT_OF_RESOURCES: %s", outcome->reason);
    if (work->is_timed) {
        command->times[TIME_STARTED] = outcome->start;
        command->times[TIME_ENDED] = outcome->end;
    }
    ready->device = device_of(command);
    end_event(command, outcome->status, &ready->first);
}

struct work *work_advance(struct ready_commands ready, bool is_idle)
{
    return advance(ready.first, is_idle ? ready.device : NULL);
}

void work_will_fail(struct work *work)
{
    atomic_store(&command_of(work)->doomed, true);
}

bool work_follows_failure(struct work *work)
{
    cl_event command = command_of(work);
    for (const struct edge *edge = first_edge(command); edge != command->spare_edges; edge++)
        if (edge->ahead && atomic_load(&edge->ahead->doomed))
            atomic_store(&command->doomed, true);
    return atomic_load(&command->doomed);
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

static void sleep_until_end(cl_event event)
{
    event_hurry(event);
    atomic_store(&event->has_sleepers, true);
    for (cl_int status; (status = event_status(event)) > CL_COMPLETE;)
        futex_wait(&event->status, status);
}

cl_int event_wait(cl_event event)
{
    if (courier_count() && event_status(event) > CL_COMPLETE)
        courier_step_aside();
    wait_actively(event);
    if (event_status(event) > CL_COMPLETE)
        sleep_until_end(event);
    callbacks_send_due(event); /* the thread that ended it may not have come to that yet */
    if (event->queue)
        courier_linger(atomic_load(&event->queue->errand_count));
    return event_status(event);
}
