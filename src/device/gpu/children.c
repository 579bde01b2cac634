/* All of a family's launches go to one timeline, in an order that their events allow. So the host waits only for one
 * that calls the driver, prints, or has an event to time. */
#include "device/gpu/children.h"

#include "device/children/family.h"
#include "device/gpu/program.h"
#include "device/gpu/switchboard.h"
#include "device/gpu/work.h"

struct captured_time {
    char *place;
    uint64_t value;
};

struct run {
    struct gpu *gpu;
    struct work *command;
    struct launch_work root;
    struct answerer *answerer;
    void *timeline;
    gpu_result result;

    struct lock lock;
    struct text captured_times; /* that have yet to go to the GPU */
};

static void keep_times(void *data, uint64_t *place, const uint64_t times[2])
{
    struct run *run = data;
    struct captured_time both[] = {{(char *)place, times[0]}, {(char *)place + sizeof *times, times[1]}};
    lock_acquire(&run->lock);
    text_append(&run->captured_times, both, sizeof both);
    lock_release(&run->lock);
}

static gpu_result issue_times(struct run *run)
{
    lock_acquire(&run->lock);
    struct text times = run->captured_times;
    run->captured_times = (struct text){0};
    lock_release(&run->lock);
    gpu_result result = times.failed ? GPU_OUT_OF_MEMORY : GPU_SUCCESS;
    for (size_t index = 0; index < times.size / sizeof(struct captured_time) && result == GPU_SUCCESS; index++) {
        const struct captured_time *time = (const struct captured_time *)times.data + index;
        result = issue_fill(run->gpu, run->timeline, time->place, sizeof time->value, &time->value, sizeof time->value);
    }
    text_free(&times);
    return result;
}

static gpu_result issue_member(struct run *run, struct launch_work *launch)
{
    if (launch->enqueues)
        answerer_connect(run->answerer, launch);
    gpu_result result = launch_issue(run->gpu, run->timeline, launch);
    if (!launch->enqueues && !launch->prints && !launch->event)
        return result;
    gpu_result ending = gpu_await(run->gpu, run->timeline, NULL);
    answerer_connect(run->answerer, NULL);
    result = result == GPU_SUCCESS ? ending : result;
    ending = launch_conclude(run->gpu, launch, result == GPU_SUCCESS);
    return result == GPU_SUCCESS ? ending : result;
}

static cl_int run_member(void *data, const struct launch_work *launch)
{
    struct run *run = data;
    struct launch_work copy = *launch;
    run->result = issue_times(run);
    if (run->result == GPU_SUCCESS)
        run->result = issue_member(run, &copy);
    return run->result == GPU_SUCCESS ? CL_COMPLETE : CL_OUT_OF_RESOURCES;
}

static gpu_result issue_family(struct gpu *gpu, void *timeline, void *data)
{
    (void)gpu;
    struct run *run = data;
    run->timeline = timeline;
    if (run_member(run, &run->root) != CL_COMPLETE)
        return run->result;
    if (run->command->kind == WORK_LAUNCH)
        work_awaits_children(run->command);
    struct child *batch[MAX_BATCH];
    for (size_t count; (count = family_take(run->root.family, batch));)
        for (size_t index = 0; index < count; index++)
            family_run(run->root.family, batch[index], run_member, run);
    return run->result == GPU_SUCCESS ? issue_times(run) : run->result;
}

gpu_result gpu_run_with_children(struct gpu *gpu, struct work *command, const struct launch_work *launch)
{
    const struct module *module = ((const struct gpu_variant *)launch->code)->base.request.module;
    struct run run = {.gpu = gpu, .command = command, .root = *launch};
    run.root.family = family_open(command, &run.root, module, (struct time_store){keep_times, &run});
    if (!run.root.family)
        return GPU_OUT_OF_MEMORY;
    gpu_result result = answerer_start(gpu, module, launch->default_queue, &run.answerer);
    if (result == GPU_SUCCESS) {
        result = issue_and_wait(gpu, issue_family, &run);
        answerer_stop(run.answerer);
    }
    cl_int status = family_close(run.root.family);
    text_free(&run.captured_times);
    if (result == GPU_SUCCESS)
        command->failure = status;
    return result;
}
