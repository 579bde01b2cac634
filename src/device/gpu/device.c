/* The list of GPUs, their start and their faults. */
#include "device/gpu/memory.h"
#include "device/gpu/poller.h"
#include "device/gpu/staging.h"
#include "device/gpu/stream.h"
#include "os/process.h"

#include <stdio.h>

static struct gpu *gpus[MAX_GPUS];
static unsigned gpu_count;
static bool is_forked;

bool gpus_are_forked(void)
{
    return is_forked;
}

static void disown_gpus(void)
{
    is_forked = true;
    for (unsigned index = 0; index < gpu_count; index++)
        gpus[index]->base.fault = "a GPU cannot be used after a fork of the process that initialised it";
}

bool gpu_register(struct gpu *gpu)
{
    if (gpu_count == MAX_GPUS)
        return false;
    if (!gpu_count)
        os_watch_forks(NULL, NULL, disown_gpus);
    gpu->base.index = gpu_count;
    gpus[gpu_count++] = gpu;
    return true;
}

gpu_result gpu_poll(struct gpu *gpu, void *timeline, void *fence)
{
    gpu_result result = gpu->backend->poll(gpu, timeline, fence);
    if (result == GPU_SUCCESS || result == GPU_NOT_READY)
        return result;
    lock_acquire(&gpu->state_lock);
    if (!gpu->base.fault) {
        snprintf(gpu->fault_text, sizeof gpu->fault_text,
                 "the GPU failed with %s, and runs no more commands in this process",
                 gpu->backend->describe(result).text);
        gpu->base.fault = gpu->fault_text;
    }
    lock_release(&gpu->state_lock);
    return result;
}

void gpu_flush(struct gpu *gpu, void *timeline, bool is_urgent)
{
    if (gpu->backend->flush && !is_forked)
        gpu->backend->flush(gpu, timeline, is_urgent);
}

static gpu_result start_parts(struct gpu *gpu)
{
    gpu_result result = gpu->backend->start(gpu);
    if (result == GPU_SUCCESS && !gpu->idle_timeline)
        result = gpu->backend->create_timeline(gpu, &gpu->idle_timeline);
    if (result != GPU_SUCCESS)
        return result;
    gpu->is_started = (gpu->garbage || (gpu->garbage = garbage_create())) &&
                      (gpu->staging || (gpu->staging = staging_create())) && poller_start(gpu);
    return gpu->is_started ? GPU_SUCCESS : GPU_OUT_OF_MEMORY;
}

static const char *start(struct device *device)
{
    static _Thread_local struct gpu_message message;
    struct gpu *gpu = gpu_of(device);
    if (gpu->base.fault)
        return gpu->base.fault;
    lock_acquire(&gpu->state_lock);
    gpu_result result = gpu->is_started ? GPU_SUCCESS : start_parts(gpu);
    lock_release(&gpu->state_lock);
    if (result == GPU_SUCCESS)
        return NULL;
    message = gpu->backend->describe(result);
    return message.text;
}

static bool copy_now(struct device *device, struct copy_work copy)
{
    return !gpu_of(device)->base.fault && copy_and_wait(gpu_of(device), copy) == GPU_SUCCESS;
}

static uint64_t locate(struct device *device, const void *byte)
{
    struct gpu *gpu = gpu_of(device);
    return gpu->backend->locate && !is_forked ? gpu->backend->locate(gpu, byte) : (uintptr_t)byte;
}

const struct gpu_operations gpu_common_operations = {
    .state_size = sizeof(struct progress),
    .start = start,
    .open_stream = stream_open,
    .close_stream = stream_close,
    .choose_stream = stream_choose,
    .hurry = stream_hurry,
    .flush = stream_flush,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .locate = locate,
    .pin = gpu_pin,
    .unpin = gpu_unpin,
    .copy_now = copy_now,
};
