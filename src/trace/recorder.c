#include "trace/recorder.h"

#include "os/clock.h"
#include "os/process.h"
#include "os/thread.h"
#include "trace/backlog.h"
#include "util/environment.h"
#include "util/lock.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct lock lock;
static struct writer writer;
static _Thread_local uint32_t thread_id;
static _Thread_local unsigned call_depth;

void trace_lock(void)
{
    lock_acquire(&lock);
}

void trace_unlock(void)
{
    lock_release(&lock);
}

/* The child must not write into its parent's chunk, nor ask after commands that only the parent's threads run. */
static void start_child(void)
{
    writer_close(&writer);
    backlog_abandon();
    thread_id = 0;
    trace_unlock();
}

/* The path is read at once, since programs clear and overwrite their environment. */
__attribute__((constructor)) static void start_recorder(void)
{
    writer.path = environment_text(RECORDING_VARIABLE);
    os_watch_forks(trace_lock, trace_unlock, start_child);
}

uint64_t trace_new_id(void)
{
    static atomic_uint_fast64_t last;
    return atomic_fetch_add_explicit(&last, 1, memory_order_relaxed) + 1;
}

void trace_write(const struct record *record)
{
    if (!writer.path)
        return;
    int saved_errno = errno;
    if (!thread_id)
        thread_id = os_thread_id();
    trace_lock();
    if (!writer.stream && !writer.stopped) {
        struct process_record process = {.pid = os_process_id()};
        writer_append(&writer, thread_id, RECORD(RECORD_PROCESS, process, os_process_name()));
    }
    writer_append(&writer, thread_id, record);
    trace_unlock();
    errno = saved_errno;
}

struct call call_begin(const char *function, enum activity activity)
{
    call_depth++;
    return (struct call){function, {.start = clock_nanoseconds(), .activity = activity}, NULL};
}

bool call_returned(struct call *call, cl_int status)
{
    call->record.end = clock_nanoseconds();
    call->record.status = status;
    return status == CL_SUCCESS;
}

cl_int call_end(struct call *call, cl_int *error)
{
    trace_write(RECORD(RECORD_CALL, call->record, call->function, call->refused));
    call_depth--;
    if (error)
        *error = (cl_int)call->record.status;
    return (cl_int)call->record.status;
}

cl_int call_checked(const char *function, cl_int status)
{
    if (status == CL_SUCCESS)
        return status;
    struct call call = call_begin(function, ACTIVITY_OTHER);
    call_returned(&call, status);
    return call_end(&call, NULL);
}

cl_int call_checked_for(const char *function, cl_uint number, cl_int status)
{
    if (status == CL_SUCCESS)
        return status;
    char text[16];
    snprintf(text, sizeof text, "%u", number);
    struct call call = call_begin(function, ACTIVITY_OTHER);
    call.refused = text;
    call_returned(&call, status);
    return call_end(&call, NULL);
}

bool call_in_progress(void)
{
    return call_depth > 0;
}
