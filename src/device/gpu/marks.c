#include "device/gpu/marks.h"

#include "os/clock.h"

#include <stdlib.h>

/* A GPU's clock drifts from the host's, and its long times may be coarse. */
#define LONGEST_TRUSTED_GAP 1000000000

static void recycle(struct marks *marks, struct mark *mark)
{
    if (!mark)
        return;
    struct mark *_Atomic *list = &marks->spare[mark->is_timed];
    mark->next = *list;
    while (!atomic_compare_exchange_weak(list, &mark->next, mark)) {
    }
}

static gpu_result take(struct marks *marks, struct gpu *gpu, bool is_timed, struct mark **taken)
{
    struct mark *mark = marks->spare[is_timed];
    while (mark && !atomic_compare_exchange_weak(&marks->spare[is_timed], &mark, mark->next)) {
    }
    if (!mark) {
        if (!(mark = malloc(sizeof *mark)))
            return GPU_OUT_OF_MEMORY;
        mark->is_timed = is_timed;
        gpu_result result = gpu->backend->create_fence(gpu, is_timed, &mark->fence);
        if (result != GPU_SUCCESS) {
            free(mark);
            return result;
        }
    }
    *taken = mark;
    return GPU_SUCCESS;
}

gpu_result mark_record(struct marks *marks, struct gpu *gpu, void *timeline, bool is_timed, struct mark **mark)
{
    struct mark *taken = NULL;
    gpu_result result = take(marks, gpu, is_timed, &taken);
    if (result == GPU_SUCCESS)
        result = gpu->backend->signal(gpu, timeline, taken->fence);
    if (result == GPU_SUCCESS)
        *mark = taken;
    else
        recycle(marks, taken);
    return result;
}

static uint64_t nanoseconds_between(struct gpu *gpu, const struct mark *start, const struct mark *end)
{
    return gpu->backend->nanoseconds_between(gpu, start->fence, end->fence);
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* A GPU tells only the time between two fences. Work starts no sooner than it was issued, and as long after the work
 * before it as the GPU says, but not so late that it would end in the future. */
static void time_on_gpu(struct marks *marks, struct gpu *gpu, struct progress *progress)
{
    uint64_t length = nanoseconds_between(gpu, progress->start_mark, progress->end_mark);
    uint64_t gap = marks->latest ? nanoseconds_between(gpu, marks->latest, progress->start_mark) : UINT64_MAX;
    if (gap < LONGEST_TRUSTED_GAP) {
        uint64_t by_gpu = marks->latest_time + gap, at_latest = clock_nanoseconds() - length;
        progress->start = later(progress->start, by_gpu < at_latest ? by_gpu : at_latest);
    }
    progress->end = marks->latest_time = progress->start + length;
    recycle(marks, marks->latest);
    marks->latest = progress->end_mark;
    progress->end_mark = NULL;
}

void marks_time(struct marks *marks, struct gpu *gpu, struct progress *progress)
{
    progress->start = later(progress->start, marks->last_end);
    if (progress->start_mark)
        time_on_gpu(marks, gpu, progress);
    progress->end = marks->last_end = later(progress->end, progress->start);
}

void marks_recycle(struct marks *marks, struct progress *progress)
{
    recycle(marks, progress->start_mark);
    recycle(marks, progress->end_mark);
}
