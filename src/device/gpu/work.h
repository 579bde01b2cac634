/* The steps of each kind of work. Most of it goes into a timeline. What needs a thread of the host for long runs on
 * one, once the stream has drained. */
#ifndef CLARION_DEVICE_GPU_WORK_H
#define CLARION_DEVICE_GPU_WORK_H

#include "device/gpu/backend.h"
#include "device/gpu/staging.h"

/* A work's state. */
struct progress {
    bool is_on_gpu;       /* something of it is in the timeline */
    bool writes_host;     /* until it is retired, the host's memory or the output lacks what it makes */
    bool has_own_failure; /* its work's, in gathering its bytes or among its children */
    gpu_result error;
    enum route route;
    char *slot;

    /* The stream's own. */
    struct mark *start_mark; /* before timed work */
    struct mark *end_mark;   /* after timed work, and some other */
    struct work *next_marked;
    uint32_t ticket;     /* for the stream's end signal, or 0 */
    uint64_t start, end; /* when it was issued; or when it ran on the host */
};

static inline struct progress *progress_of(const struct work *work)
{
    return work->state;
}

/* Whether there is anything left to issue or to run. */
bool work_has_effect(const struct work *work);

/* What a stream has yet to retire before some work. */
struct ahead {
    bool has_work, writes_host;
};

/* Whether it can be issued now, in which case it must be. */
bool work_plan(struct gpu *gpu, struct work *work, struct ahead ahead);

gpu_result work_issue(struct gpu *gpu, void *timeline, struct work *work);

/* For work that cannot be issued even when nothing is ahead of it. The command is the work, or its sequence. */
gpu_result work_run_on_host(struct gpu *gpu, struct work *work, struct work *command);

/* Once the GPU is past issued work: delivers its results if it succeeded, and frees what it had. */
gpu_result work_conclude(struct gpu *gpu, struct work *work, bool has_succeeded);

/* Repeats the pattern over plain bytes. */
gpu_result issue_fill(struct gpu *gpu, void *timeline, void *start, size_t size, const void *pattern,
                      size_t pattern_size);

const char *launch_kernel_name(const struct launch_work *launch);

/* Such a launch runs from the host: with its children, or else in parts. */
bool launch_needs_host(struct gpu *gpu, const struct launch_work *launch);

/* The same two steps, for a launch that belongs to no command. */
gpu_result launch_issue(struct gpu *gpu, void *timeline, struct launch_work *launch);
gpu_result launch_conclude(struct gpu *gpu, const struct launch_work *launch, bool has_succeeded);

#endif
