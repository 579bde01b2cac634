#include "device/gpu/stream.h"

#include "device/gpu/backoff.h"
#include "device/gpu/memory.h"
#include "device/gpu/poller.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>

/* So that a stream which never drains still lets go of its commands. */
#define MOST_UNMARKED 1024

/* Work that was issued longer ago may well be over, and then one question is quicker than the end signal. */
#define FRESH_NANOSECONDS 5000

/* Between streams the host keeps the order, which takes about as long as a copy of this size. */
#define LEAST_COPY_BESIDE MIB

void *stream_open(struct device *device)
{
    struct gpu *gpu = gpu_of(device);
    for (struct stream *stream = gpu->streams; stream; stream = stream->next)
        if (!atomic_exchange(&stream->is_open, true))
            return stream;
    struct stream *stream = malloc(sizeof *stream);
    if (!stream)
        return NULL;
    *stream = (struct stream){.next = gpu->streams, .gpu = gpu, .is_open = true};
    if (gpu->backend->create_timeline(gpu, &stream->timeline) != GPU_SUCCESS) {
        free(stream);
        return NULL;
    }
    while (!atomic_compare_exchange_weak(&gpu->streams, &stream->next, stream)) {
    }
    return stream;
}

void stream_close(void *stream)
{
    ((struct stream *)stream)->is_open = false;
}

void *stream_choose(void *handle, const struct work *work)
{
    struct stream *stream = handle;
    const struct copy_work *copy = work->details;
    if (work->kind != WORK_COPY || region_size(&copy->region) < LEAST_COPY_BESIDE)
        return stream;
    bool ends_on_gpu = memory_kind_of(stream->gpu, &copy->to, &copy->region) >= MEMORY_DEVICE;
    if (ends_on_gpu && memory_kind_of(stream->gpu, &copy->from, &copy->region) >= MEMORY_DEVICE)
        return stream;
    struct stream *_Atomic *beside = &stream->beside[ends_on_gpu];
    struct stream *opened = *beside ? NULL : stream_open(&stream->gpu->base.device);
    if (opened && !atomic_compare_exchange_strong(beside, &(struct stream *){NULL}, opened))
        stream_close(opened);
    return *beside ? *beside : stream;
}

void stream_hurry(void *handle)
{
    struct stream *stream = handle;
    stream->is_urgent = true;
    poller_notify(stream->gpu, true);
}

void stream_flush(void *handle)
{
    const struct stream *stream = handle;
    gpu_flush(stream->gpu, stream->timeline, true);
}

static gpu_result mark_end(struct stream *stream, struct work *work, bool is_timed)
{
    stream->unmarked = 0;
    gpu_result result =
        mark_record(&stream->marks, stream->gpu, stream->timeline, is_timed, &progress_of(work)->end_mark);
    if (result == GPU_SUCCESS) {
        *(stream->first_marked ? &progress_of(stream->last_marked)->next_marked : &stream->first_marked) = work;
        stream->last_marked = work;
    }
    return result;
}

/* While observed work is the last, the end of the timeline shows its end. It needs a mark only once more follows. */
static void mark_if_owed(struct stream *stream)
{
    if (stream->last_issued && stream->unmarked && (stream->owes_mark || stream->unmarked >= MOST_UNMARKED))
        mark_end(stream, stream->last_issued, false);
    stream->owes_mark = false;
}

static void put_on_gpu(struct stream *stream, struct work *work)
{
    struct progress *progress = progress_of(work);
    gpu_result result = GPU_SUCCESS;
    mark_if_owed(stream);
    if (work->is_timed) {
        progress->start = clock_nanoseconds();
        result = mark_record(&stream->marks, stream->gpu, stream->timeline, true, &progress->start_mark);
    }
    if (result == GPU_SUCCESS)
        result = work_issue(stream->gpu, stream->timeline, work);
    stream->lone_issue_time = stream->unmarked++ ? 0 : clock_nanoseconds();
    if (result == GPU_SUCCESS && work->is_timed)
        result = mark_end(stream, work, true);
    gpu_flush(stream->gpu, stream->timeline, false);
    progress->error = result;
    progress->is_on_gpu = true;
    if (progress->writes_host)
        stream->host_writers++;
}

static bool try_to_issue(struct stream *stream, struct work *work)
{
    if (!work->failure && stream->gpu->base.fault)
        work->failure = CL_OUT_OF_RESOURCES;
    if (work->failure)
        return true;
    if (work->is_timed && !progress_of(work)->start && !work_has_effect(work))
        progress_of(work)->start = clock_nanoseconds();
    if (work->must_gather && work_gather(work, false) != CL_COMPLETE)
        return false;
    if (!work_has_effect(work))
        return true;
    if (!work_plan(stream->gpu, work, (struct ahead){stream->first != work, stream->host_writers}))
        return false;
    put_on_gpu(stream, work);
    return true;
}

/* Rather than because something else has. */
static bool has_failed_itself(const struct work *work)
{
    return progress_of(work)->error || progress_of(work)->has_own_failure;
}

/* Under the lock. Stops after a failure, which may spread to those behind it. Returns whether it issued any. */
static bool issue_what_can_go(struct stream *stream)
{
    const struct work *was_next = stream->unissued;
    for (struct work *work; (work = stream->unissued); stream->unissued = work->next) {
        if ((stream->last_issued && has_failed_itself(stream->last_issued)) || !try_to_issue(stream, work))
            break;
        stream->last_issued = work;
        stream->owes_mark |= work->is_observed;
    }
    return stream->unissued != was_next;
}

bool stream_submit(struct device *device, struct work *work, bool caller_waits)
{
    if (gpus_are_forked())
        return false;
    struct stream *stream = work->sequence;
    lock_acquire(&stream->lock);
    if (work_follows_failure(work))
        work->failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    work->next = NULL;
    if (stream->first)
        stream->last->next = work;
    else
        stream->first = work;
    stream->last = work;
    if (!stream->unissued) {
        stream->unissued = work;
        issue_what_can_go(stream);
    }
    bool is_held_back = stream->unissued == work;
    lock_release(&stream->lock);
    poller_notify(gpu_of(device), false);
    if (work->is_urgent || (is_held_back && !caller_waits))
        stream_hurry(stream);
    return true;
}

/* The work up to `last` is over when the GPU has reached the fence, or else the end of the timeline. */
struct batch {
    struct work *first, *last;
    bool is_on_gpu;
    void *fence;
    uint64_t lone_issue_time;
};

/* It walks no list, since the thread that launches is kept waiting meanwhile. */
static struct batch next_batch(struct stream *stream)
{
    lock_acquire(&stream->lock);
    struct batch batch = {.first = stream->first, .lone_issue_time = stream->lone_issue_time};
    if (batch.first != stream->unissued) {
        batch.is_on_gpu = progress_of(batch.first)->is_on_gpu;
        batch.last = batch.is_on_gpu ? stream->last_issued : batch.first;
    }
    if (batch.is_on_gpu && stream->first_marked) {
        batch.last = stream->first_marked;
        batch.fence = progress_of(batch.last)->end_mark->fence;
    }
    lock_release(&stream->lock);
    return batch;
}

/* Under the lock. All that is behind the failed work has been held back. */
static void spread_failure(struct work *failed)
{
    work_will_fail(failed);
    for (struct work *work = failed->next; work; work = work->next)
        if (work_follows_failure(work))
            work->failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

/* Returns the first work that it leaves. */
static struct work *detach(struct stream *stream, const struct batch *batch)
{
    lock_acquire(&stream->lock);
    struct work *rest = stream->first = batch->last->next;
    if (stream->first_marked == batch->last)
        stream->first_marked = progress_of(batch->last)->next_marked;
    if (stream->last_issued == batch->last) {
        stream->last_issued = NULL;
        stream->unmarked = 0;
    }
    if (has_failed_itself(batch->last))
        spread_failure(batch->last);
    if (!rest)
        stream->is_urgent = false;
    lock_release(&stream->lock);
    return rest;
}

static const char *explain_error(struct gpu *gpu, const struct work *work, char *text, size_t size)
{
    if (gpu->base.fault)
        return gpu->base.fault;
    bool is_launch = work->kind == WORK_LAUNCH;
    const char *noun = work->kind == WORK_SEQUENCE ? "a command buffer" : "a transfer";
    snprintf(text, size, "%s%s: %s", is_launch ? "kernel " : noun, is_launch ? launch_kernel_name(work->details) : "",
             gpu->backend->describe(progress_of(work)->error).text);
    return text;
}

/* A fault takes a whole batch with it, and the application hears of it once. */
static void retire(struct stream *stream, struct work *work, gpu_result fault, bool is_first,
                   struct ready_commands *ready)
{
    struct progress *progress = progress_of(work);
    if (progress->is_on_gpu) {
        gpu_result result = work_conclude(stream->gpu, work, !fault && !progress->error);
        if (!progress->error)
            progress->error = result;
        if (progress->writes_host)
            stream->host_writers--;
    }
    char text[400];
    struct work_outcome outcome = {.status = work->failure};
    if (!outcome.status && (fault || progress->error)) {
        outcome.status = CL_OUT_OF_RESOURCES;
        outcome.reason = !fault || is_first ? explain_error(stream->gpu, work, text, sizeof text) : NULL;
    }
    if (work->is_timed && outcome.status == CL_COMPLETE) {
        marks_time(&stream->marks, stream->gpu, progress);
        outcome.start = progress->start;
        outcome.end = progress->end;
    }
    marks_recycle(&stream->marks, progress);
    work_finished(work, &outcome, ready);
}

static gpu_result ask_about(struct stream *stream, const struct batch *batch)
{
    struct progress *last = progress_of(batch->last);
    if (!batch->fence && !last->ticket && !last->error && stream->waiters &&
        clock_nanoseconds() - batch->lone_issue_time < FRESH_NANOSECONDS)
        last->ticket = end_signal_arm(&stream->end_signal, stream->gpu, stream->timeline);
    if (last->ticket && !batch->fence)
        return end_signal_poll(&stream->end_signal, last->ticket, stream->gpu, stream->timeline);
    return gpu_poll(stream->gpu, stream->timeline, batch->fence);
}

static bool retire_if_over(struct stream *stream, const struct batch *batch, struct ready_commands *ready)
{
    gpu_result fault = batch->is_on_gpu ? ask_about(stream, batch) : GPU_SUCCESS;
    if (fault == GPU_NOT_READY)
        return false;
    const struct work *rest = detach(stream, batch);
    for (struct work *work = batch->first, *next; work != rest; work = next) {
        next = work->next;
        retire(stream, work, fault, work == batch->first, ready);
    }
    return true;
}

static bool resume(struct stream *stream)
{
    lock_acquire(&stream->lock);
    bool has_issued = issue_what_can_go(stream);
    lock_release(&stream->lock);
    return has_issued;
}

/* For unissued work with nothing ahead of it. No other thread touches it, since none issues while work is held back. */
static void run_first(struct stream *stream, struct work *work)
{
    struct progress *progress = progress_of(work);
    progress->start = clock_nanoseconds();
    if (work->must_gather) {
        work->failure = work_gather(work, true);
    } else {
        progress->error = work_run_on_host(stream->gpu, work, work);
        work->kind = WORK_NONE;
    }
    progress->has_own_failure = work->failure != CL_COMPLETE;
    progress->end = clock_nanoseconds();
}

bool stream_tend(struct stream *stream)
{
    if (!stream->first || atomic_exchange(&stream->is_tended, true))
        return false;
    struct ready_commands ready = {0};
    struct batch batch = next_batch(stream);
    bool has_moved = batch.last ? retire_if_over(stream, &batch, &ready) : batch.first != NULL;
    if (has_moved && stream->first && !resume(stream) && !batch.last) {
        run_first(stream, batch.first);
        resume(stream);
    }
    stream->is_tended = false;
    work_advance(ready, false);
    return has_moved;
}

bool stream_help(struct device *device, const struct awaited *awaited)
{
    (void)device;
    struct stream *stream = awaited->work->sequence;
    if (!stream->first)
        return poller_stand_in();
    struct backoff backoff = {.expected = stream->last_wait};
    stream->waiters++;
    while (*awaited->status > CL_COMPLETE && stream->first) {
        if (!stream_tend(stream)) {
            backoff_pause(&backoff);
        } else if (backoff.start) {
            stream->last_wait = backoff.waited;
            backoff = (struct backoff){.expected = backoff.waited};
        }
    }
    stream->waiters--;
    return true;
}
