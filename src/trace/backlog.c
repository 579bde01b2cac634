#include "trace/backlog.h"

#include "os/thread.h"
#include "trace/objects.h"

#include <stdlib.h>

/* A program that never waits has its queue polled once in this many commands. */
enum { POLL_INTERVAL = 32 };

struct pending {
    struct pending *later;
    cl_event event;
    uint64_t command;
};

/* One queue's commands, oldest first. */
struct backlog {
    struct backlog *other;
    cl_command_queue queue;
    struct pending *first, *last;
    uint64_t added;
};

static struct backlog *backlogs;

/* Only then is the driver known to have CL_PROFILING_COMMAND_COMPLETE. */
static _Atomic bool has_device_queue;

void backlog_expect_children(void)
{
    has_device_queue = true;
}

static struct backlog *find_backlog(cl_command_queue queue)
{
    struct backlog *backlog = backlogs;
    while (backlog && backlog->queue != queue)
        backlog = backlog->other;
    return backlog;
}

static void let_go(cl_event event)
{
    trace_lock();
    struct object *held = object_find(event, OBJECT_EVENT);
    if (held)
        held->awaited = false;
    trace_unlock();
    if (!held)
        next()->clReleaseEvent(event);
}

static bool read_time(cl_event event, cl_profiling_info which, uint64_t *time)
{
    return next()->clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

static bool record_if_finished(const struct pending *pending)
{
    cl_event event = pending->event;
    cl_int status = CL_COMPLETE;
    next()->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        return false;
    struct timing_record timing = {.command = pending->command, .status = status};
    if (status != CL_COMPLETE || !read_time(event, CL_PROFILING_COMMAND_QUEUED, &timing.queued) ||
        !read_time(event, CL_PROFILING_COMMAND_START, &timing.start) ||
        !read_time(event, CL_PROFILING_COMMAND_END, &timing.end))
        timing.queued = timing.start = timing.end = 0;
    uint64_t with_children = 0;
    if (timing.end && has_device_queue && read_time(event, CL_PROFILING_COMMAND_COMPLETE, &with_children) &&
        with_children > timing.end)
        timing.end = with_children;
    trace_write(RECORD(RECORD_TIMING, timing, NULL));
    let_go(event);
    return true;
}

/* Takes backlogs off the shared list, so that they can be polled without the lock. */
static struct backlog *take(cl_command_queue queue)
{
    struct backlog *taken = NULL;
    trace_lock();
    for (struct backlog **link = &backlogs; *link;) {
        struct backlog *backlog = *link;
        if (queue && backlog->queue != queue) {
            link = &backlog->other;
            continue;
        }
        *link = backlog->other;
        backlog->other = taken;
        taken = backlog;
    }
    trace_unlock();
    return taken;
}

static void put_back(struct backlog *backlog)
{
    trace_lock();
    struct backlog *newer = find_backlog(backlog->queue);
    if (newer) {
        backlog->last->later = newer->first;
        newer->first = backlog->first;
        free(backlog);
    } else {
        backlog->other = backlogs;
        backlogs = backlog;
    }
    trace_unlock();
}

void backlog_collect(cl_command_queue queue)
{
    for (struct backlog *backlog = take(queue), *other; backlog; backlog = other) {
        other = backlog->other;
        while (backlog->first && record_if_finished(backlog->first)) {
            struct pending *finished = backlog->first;
            backlog->first = finished->later;
            free(finished);
        }
        if (backlog->first)
            put_back(backlog);
        else
            free(backlog);
    }
}

void backlog_collect_at_exit(void)
{
    if (call_in_progress()) /* A signal handler or the driver called exit, perhaps with a lock held. */
        return;
    for (struct backlog *backlog = take(NULL), *other; backlog; backlog = other) {
        other = backlog->other;
        for (struct pending *pending = backlog->first, *later; pending; pending = later) {
            later = pending->later;
            record_if_finished(pending);
            free(pending);
        }
        free(backlog);
    }
}

/* Done at the first command, when the driver has registered its own clean-up, so that ours runs before it. */
static void register_exit(void)
{
    atexit(backlog_collect_at_exit);
}

/* Returns how many commands the queue's backlog has been given, or 0 when memory ran out. */
static uint64_t append(cl_command_queue queue, struct pending *pending)
{
    struct backlog *backlog = find_backlog(queue);
    if (backlog) {
        backlog->last->later = pending;
        backlog->last = pending;
        return ++backlog->added;
    }
    backlog = malloc(sizeof *backlog);
    if (!backlog)
        return 0;
    *backlog = (struct backlog){.other = backlogs, .queue = queue, .first = pending, .last = pending, .added = 1};
    backlogs = backlog;
    return 1;
}

void backlog_add(cl_command_queue queue, cl_event event, uint64_t command)
{
    static struct os_once once;
    os_once(&once, register_exit);

    uint64_t added = 0;
    struct pending *pending = malloc(sizeof *pending);
    if (pending) {
        *pending = (struct pending){.event = event, .command = command};
        trace_lock();
        added = append(queue, pending);
        trace_unlock();
    }
    if (!added) {
        free(pending);
        let_go(event);
    } else if (added % POLL_INTERVAL == 0) {
        backlog_collect(queue);
    }
}

void backlog_abandon(void)
{
    backlogs = NULL;
}
