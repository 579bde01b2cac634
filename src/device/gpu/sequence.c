#include "device/gpu/sequence.h"

#include "device/gpu/memory.h"

static bool has_effect(const struct work *step)
{
    return step && work_has_effect(step);
}

static bool stays_on_gpu(const struct work *step)
{
    const struct copy_work *copy = step->details;
    const struct fill_work *fill = step->details;
    switch (step->kind) {
    case WORK_COPY:
        return memory_kind_of(&copy->to, &copy->region) >= MEMORY_DEVICE &&
               memory_kind_of(&copy->from, &copy->region) >= MEMORY_DEVICE;
    case WORK_FILL: return memory_kind_of(&fill->to, &fill->region) >= MEMORY_DEVICE;
    default: return !((const struct launch_work *)step->details)->prints;
    }
}

bool sequence_can_be_issued(const struct sequence_work *sequence)
{
    for (size_t i = 0; i < sequence->count; i++)
        if (has_effect(sequence->steps[i]) && !stays_on_gpu(sequence->steps[i]))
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

gpu_result sequence_issue(struct gpu *gpu, void *timeline, const struct sequence_work *sequence)
{
    gpu_result result = GPU_SUCCESS;
    for (size_t i = 0; i < sequence->count && result == GPU_SUCCESS; i++)
        result = issue_step(gpu, timeline, sequence->steps[i]);
    return result;
}

static gpu_result issue_alone(struct gpu *gpu, void *timeline, void *work)
{
    return work_issue(gpu, timeline, work);
}

/* Other replays share the step, so what changes as it runs is a copy. */
static gpu_result run_step(struct gpu *gpu, const struct work *step)
{
    struct launch_work launch;
    struct work work = {.kind = step->kind, .details = step->details, .state = &(struct progress){0}};
    if (step->kind == WORK_LAUNCH) {
        launch = *(const struct launch_work *)step->details;
        work.details = &launch;
    }
    if (!work_plan(gpu, &work, false))
        return work_run_on_host(gpu, &work);
    gpu_result result = issue_and_wait(gpu, issue_alone, &work);
    gpu_result ending = work_conclude(gpu, &work, result == GPU_SUCCESS);
    return result == GPU_SUCCESS ? ending : result;
}

gpu_result sequence_run_on_host(struct gpu *gpu, const struct sequence_work *sequence)
{
    gpu_result result = GPU_SUCCESS;
    for (size_t i = 0; i < sequence->count && result == GPU_SUCCESS; i++)
        if (has_effect(sequence->steps[i]))
            result = run_step(gpu, sequence->steps[i]);
    return result;
}
