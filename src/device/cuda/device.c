/* Finding GPUs, their descriptions and their table of operations. */
#include "abi/gpu_launch.h"
#include "device/cuda/memory.h"
#include "device/cuda/poller.h"
#include "device/cuda/program.h"
#include "device/cuda/staging.h"
#include "device/cuda/stream.h"
#include "device/reported_memory.h"
#include "os/process.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <stdio.h>
#include <stdlib.h>

#define NVIDIA_VENDOR_ID 0x10de
#define GPU_CACHE_LINE 128
#define MAX_BLOCK_DEPTH 64

static struct gpu *gpus[MAX_GPUS];
static unsigned gpu_count;
static bool is_forked;

bool cuda_is_forked(void)
{
    return is_forked;
}

static void disown_gpus(void)
{
    is_forked = true;
    for (unsigned index = 0; index < gpu_count; index++)
        gpus[index]->base.fault = "CUDA cannot be used after a fork of the process that initialised it";
}

cuda_result gpu_query(struct gpu *gpu, cuda_stream stream, cuda_event event)
{
    gpu_enter(gpu);
    cuda_result result = gpu_leave(event ? cuda.query_event(event) : cuda.query_stream(stream));
    if (result == CUDA_SUCCESS || result == CUDA_NOT_READY)
        return result;
    lock_acquire(&gpu->state_lock);
    if (!gpu->base.fault) {
        snprintf(gpu->fault_text, sizeof gpu->fault_text,
                 "the GPU failed with %s, and runs no more commands in this process", cuda_describe(result).text);
        gpu->base.fault = gpu->fault_text;
    }
    lock_release(&gpu->state_lock);
    return result;
}

/* The primary context is the one that an application's own CUDA code uses, so the two share the GPU without taking
 * turns. It takes a large part of a second to make, and is kept until the process ends. */
static cuda_result start_parts(struct gpu *gpu)
{
    cuda_result result = gpu->context ? CUDA_SUCCESS : cuda.retain_context(&gpu->context, gpu->handle);
    if (result != CUDA_SUCCESS) {
        gpu->context = NULL;
        return result;
    }
    gpu->is_started = (gpu->garbage || (gpu->garbage = garbage_create())) &&
                      (gpu->staging || (gpu->staging = staging_create())) && poller_start(gpu);
    return gpu->is_started ? CUDA_SUCCESS : CUDA_OUT_OF_MEMORY;
}

static const char *start(struct device *device)
{
    static _Thread_local struct cuda_message message;
    struct gpu *gpu = gpu_of(device);
    if (gpu->base.fault)
        return gpu->base.fault;
    lock_acquire(&gpu->state_lock);
    cuda_result result = gpu->is_started ? CUDA_SUCCESS : start_parts(gpu);
    lock_release(&gpu->state_lock);
    if (result == CUDA_SUCCESS)
        return NULL;
    message = cuda_describe(result);
    return message.text;
}

/* 0 for one that the driver does not know. */
static cl_uint attribute(int handle, enum cuda_attribute name)
{
    int value;
    return cuda.device_attribute(&value, name, handle) == CUDA_SUCCESS ? (cl_uint)value : 0;
}

static cl_uint clock_frequency(const struct device *device)
{
    return attribute(gpu_of(device)->handle, CUDA_KILOHERTZ) / 1000;
}

static bool copy_now(struct device *device, struct copy_work copy)
{
    return !gpu_of(device)->base.fault && copy_and_wait(gpu_of(device), copy) == CUDA_SUCCESS;
}

static const struct gpu_operations gpu_operations = {
    .state_size = sizeof(struct progress),
    .start = start,
    .open_stream = stream_open,
    .close_stream = stream_close,
    .hurry = stream_hurry,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .pin = gpu_pin,
    .unpin = gpu_unpin,
    .copy_now = copy_now,
};

static const struct device_operations operations = {
    .submit = stream_submit,
    .help = stream_help,
    .open_program = gpu_open_program,
    .close_program = gpu_close_program,
    .prepare_launch = gpu_prepare_launch,
    .clock_frequency = clock_frequency,
    .gpu = &gpu_operations,
};

/* NULL for a GPU that is too old. */
static const char *target_for(const struct gpu_description *description)
{
    const char *best = NULL;
    for (size_t index = 0; target_at(index); index++) {
        unsigned needed = target_at(index)->compute_capability;
        if (needed && needed <= description->capability_major * 10 + description->capability_minor)
            best = target_at(index)->name;
    }
    return best;
}

static struct gpu_description describe_hardware(int handle)
{
    return (struct gpu_description){
        .capability_major = attribute(handle, CUDA_CAPABILITY_MAJOR),
        .capability_minor = attribute(handle, CUDA_CAPABILITY_MINOR),
        .registers_per_block = attribute(handle, CUDA_REGISTERS_PER_BLOCK),
        .copy_engines = attribute(handle, CUDA_COPY_ENGINES),
        .overlaps_copies = attribute(handle, CUDA_OVERLAPS_COPIES),
        .has_time_limit = attribute(handle, CUDA_HAS_TIME_LIMIT),
        .is_integrated = attribute(handle, CUDA_IS_INTEGRATED),
        .corrects_errors = attribute(handle, CUDA_CORRECTS_ERRORS),
        .bus = {attribute(handle, CUDA_PCI_DOMAIN), attribute(handle, CUDA_PCI_BUS), attribute(handle, CUDA_PCI_DEVICE),
                0},
    };
}

/* False for a GPU that Clarion cannot use. */
static bool describe(struct gpu *gpu)
{
    int handle = gpu->handle;
    size_t memory;
    if (cuda.device_memory(&memory, handle) != CUDA_SUCCESS || !attribute(handle, CUDA_HAS_UNIFIED_ADDRESSES))
        return false;
    memory = reported_memory(memory);
    gpu->base.description = describe_hardware(handle);
    struct device_description *description = &gpu->base.device.description;
    *description = (struct device_description){
        .type = CL_DEVICE_TYPE_GPU,
        .vendor = "NVIDIA Corporation",
        .vendor_id = NVIDIA_VENDOR_ID,
        .target = target_for(&gpu->base.description),
        .compute_units = attribute(handle, CUDA_MULTIPROCESSORS),
        .max_group_size = MAX_GPU_GROUP_SIZE,
        .max_group_depth = MAX_BLOCK_DEPTH,
        .capabilities = &gpu_capabilities,
        .sub_group_size = WARP_SIZE,
        .cache_line_size = GPU_CACHE_LINE,
        .cache_size = attribute(handle, CUDA_CACHE_BYTES),
        .global_memory_size = memory,
        .max_allocation_size = memory / 4,
        .local_memory_size = USUAL_SHARED_BYTES,
    };
    for (unsigned axis = 0; axis < 3; axis++)
        gpu->max_grid[axis] = max_size(attribute(handle, CUDA_MAX_GRID_X + axis), 1);
    gpu->max_pitch = attribute(handle, CUDA_MAX_PITCH);
    gpu->max_shared_bytes = max_size(attribute(handle, CUDA_MAX_SHARED_BYTES_ON_REQUEST), USUAL_SHARED_BYTES);
    gpu->manages_memory = attribute(handle, CUDA_HAS_CONCURRENT_MANAGED_MEMORY);
    return description->target && description->compute_units &&
           cuda.device_name(description->name, sizeof description->name - 1, handle) == CUDA_SUCCESS &&
           cuda.device_uuid(description->uuid, handle) == CUDA_SUCCESS;
}

static void add_gpu(int ordinal)
{
    struct gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu || cuda.device_at(&gpu->handle, ordinal) != CUDA_SUCCESS || !describe(gpu)) {
        free(gpu);
        return;
    }
    gpu->base.device.operations = &operations;
    gpu->base.index = gpu_count;
    gpus[gpu_count++] = gpu;
}

unsigned cuda_devices_open(struct device *devices[MAX_GPUS])
{
    if (!cuda_is_installed())
        return 0;
    int count = 0;
    cuda_result result = cuda.initialise(0);
    if (result == CUDA_SUCCESS)
        result = cuda.device_count(&count);
    if (result != CUDA_SUCCESS && environment_flag("CLARION_LOG", false))
        fprintf(stderr, "clarion: no GPU device: %s\n", cuda_describe(result).text);
    for (int ordinal = 0; ordinal < count && gpu_count < MAX_GPUS; ordinal++)
        add_gpu(ordinal);
    os_watch_forks(NULL, NULL, disown_gpus);
    for (unsigned index = 0; index < gpu_count; index++)
        devices[index] = &gpus[index]->base.device;
    return gpu_count;
}
