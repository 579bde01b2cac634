#include "device/gpu/sequence.h"

#include "device/gpu/memory.h"

#include <stdlib.h>

/* Fewer launches are as quick one by one. */
#define LEAST_BATCH 4

/* A sequence that is issued a second time has its runs of launches made into batches. */
struct batches {
    struct sequence_memo memo;
    struct gpu *gpu;
    struct lock lock;
    bool are_made;
    size_t count;
    struct run {
        size_t first, end; /* among the steps */
        void *batch;
    } runs[];
};

static bool has_effect(const struct work *step)
{
    return step && work_has_effect(step);
}

static bool stays_on_gpu(struct gpu *gpu, const struct work *step)
{
    const struct copy_work *copy = step->details;
    const struct fill_work *fill = step->details;
    switch (step->kind) {
    case WORK_COPY:
        return memory_kind_of(gpu, &copy->to, &copy->region) >= MEMORY_DEVICE &&
               memory_kind_of(gpu, &copy->from, &copy->region) >= MEMORY_DEVICE;
    case WORK_FILL: return memory_kind_of(gpu, &fill->to, &fill->region) >= MEMORY_DEVICE;
    default: return !((const struct launch_work *)step->details)->prints && !launch_needs_host(gpu, step->details);
    }
}

bool sequence_can_be_issued(struct gpu *gpu, const struct sequence_work *sequence)
{
    for (size_t i = 0; i < sequence->count; i++)
        if (has_effect(sequence->steps[i]) && !stays_on_gpu(gpu, sequence->steps[i]))
            return false;
    return true;
}

static gpu_result issue_step(struct gpu *gpu, void *timeline, const struct work *step)
{
    if (!has_effect(step))
        return GPU_SUCCESS;
    switch (step->kind) {
    case WORK_COPY: return gpu->backend->copy(gpu, timeline, *(const struct copy_work *)step->details);
    case WORK_FILL: return gpu->backend->fill(gpu, timeline, step->details);
    default: return gpu->backend->launch(gpu, timeline, step->details);
    }
}

static gpu_result issue_steps(struct gpu *gpu, void *timeline, const struct sequence_work *sequence, size_t first,
                              size_t end)
{
    gpu_result result = GPU_SUCCESS;
    for (size_t i = first; i < end && result == GPU_SUCCESS; i++)
        result = issue_step(gpu, timeline, sequence->steps[i]);
    return result;
}

static void release_batches(struct sequence_memo *memo)
{
    struct batches *batches = (struct batches *)memo;
    for (size_t i = 0; i < batches->count && !gpus_are_forked(); i++)
        batches->gpu->backend->destroy_batch(batches->gpu, batches->runs[i].batch);
    free(batches);
}

static void leave_memo(struct gpu *gpu, const struct sequence_work *sequence)
{
    struct batches *batches = calloc(1, sizeof *batches + sequence->count / LEAST_BATCH * sizeof *batches->runs);
    if (!batches)
        return;
    batches->memo.release = release_batches;
    batches->gpu = gpu;
    if (!atomic_compare_exchange_strong(sequence->memo, &(struct sequence_memo *){NULL}, &batches->memo))
        free(batches);
}

static void make_batches(struct batches *batches, const struct sequence_work *sequence)
{
    struct work **launches = malloc((sequence->count + 1) * sizeof(struct work *));
    for (size_t first = 0, end; launches && first < sequence->count; first = end + 1) {
        size_t count = 0;
        for (end = first; end < sequence->count; end++) {
            if (!has_effect(sequence->steps[end]))
                continue;
            if (sequence->steps[end]->kind != WORK_LAUNCH)
                break;
            launches[count++] = sequence->steps[end];
        }
        void *batch = count >= LEAST_BATCH ? batches->gpu->backend->create_batch(batches->gpu, launches, count) : NULL;
        if (batch)
            batches->runs[batches->count++] = (struct run){first, end, batch};
    }
    free((void *)launches);
    batches->are_made = true;
}

gpu_result sequence_issue(struct gpu *gpu, void *timeline, const struct sequence_work *sequence)
{
    struct batches *batches = (struct batches *)*sequence->memo;
    if (!batches) {
        if (gpu->backend->create_batch)
            leave_memo(gpu, sequence);
        return issue_steps(gpu, timeline, sequence, 0, sequence->count);
    }
    gpu_result result = GPU_SUCCESS;
    size_t next = 0;
    lock_acquire(&batches->lock);
    if (!batches->are_made)
        make_batches(batches, sequence);
    for (const struct run *run = batches->runs; run < batches->runs + batches->count && result == GPU_SUCCESS; run++) {
        result = issue_steps(gpu, timeline, sequence, next, run->first);
        if (result == GPU_SUCCESS)
            result = gpu->backend->launch_batch(gpu, timeline, run->batch);
        next = run->end;
    }
    lock_release(&batches->lock);
    return result == GPU_SUCCESS ? issue_steps(gpu, timeline, sequence, next, sequence->count) : result;
}

static gpu_result issue_alone(struct gpu *gpu, void *timeline, void *work)
{
    return work_issue(gpu, timeline, work);
}

/* Other replays share the step, so what changes as it runs is a copy. */
static gpu_result run_step(struct gpu *gpu, const struct work *step, struct work *command)
{
    struct launch_work launch;
    struct work work = {.kind = step->kind, .details = step->details, .state = &(struct progress){0}};
    if (step->kind == WORK_LAUNCH) {
        launch = *(const struct launch_work *)step->details;
        work.details = &launch;
    }
    if (!work_plan(gpu, &work, (struct ahead){0}))
        return work_run_on_host(gpu, &work, command);
    gpu_result result = issue_and_wait(gpu, issue_alone, &work);
    gpu_result ending = work_conclude(gpu, &work, result == GPU_SUCCESS);
    return result == GPU_SUCCESS ? ending : result;
}

gpu_result sequence_run_on_host(struct gpu *gpu, struct work *command)
{
    const struct sequence_work *sequence = command->details;
    gpu_result result = GPU_SUCCESS;
    for (size_t i = 0; i < sequence->count && result == GPU_SUCCESS && !command->failure; i++)
        if (has_effect(sequence->steps[i]))
            result = run_step(gpu, sequence->steps[i], command);
    return result;
}
