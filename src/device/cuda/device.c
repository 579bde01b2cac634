/* Finding GPUs, their descriptions and their table of operations. */
#include "abi/gpu_launch.h"
#include "device/cuda/program.h"
#include "device/gpu/program.h"
#include "device/gpu/stream.h"
#include "device/reported_memory.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <stdio.h>
#include <stdlib.h>

#define GPU_CACHE_LINE 128
#define MAX_BLOCK_DEPTH 64

/* For CUDA's context, the stacks of threads and the display. */
#define LEAST_KEPT_MEMORY (1024 * MIB)
#define KEPT_SHARE_OF_MEMORY 32

/* For the scratch memory of work-group functions, and padding. */
#define KEPT_SHARED_BYTES (9 * KIB)

/* 0 for one that the driver does not know. */
static cl_uint attribute(int handle, enum cuda_attribute name)
{
    int value;
    return cuda.device_attribute(&value, name, handle) == CUDA_SUCCESS ? (cl_uint)value : 0;
}

static cl_uint clock_frequency(const struct device *device)
{
    return attribute(cuda_gpu_of(device)->handle, CUDA_KILOHERTZ) / 1000;
}

static const struct device_operations operations = {
    .submit = stream_submit,
    .help = stream_help,
    .open_program = gpu_open_program,
    .close_program = gpu_close_program,
    .prepare_launch = gpu_prepare_launch,
    .clock_frequency = clock_frequency,
    .gpu = &gpu_common_operations,
};

/* NULL for a GPU that is too old. */
static const struct target *target_for(const struct gpu_description *description)
{
    const struct target *best = NULL;
    for (size_t index = 0; target_at(index); index++) {
        unsigned needed = target_at(index)->gpu;
        if (needed > VULKAN_GPU && needed <= description->capability_major * 10 + description->capability_minor)
            best = target_at(index);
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

static struct texture_limits find_texture_limits(int handle)
{
    struct texture_limits limits = {max_size(attribute(handle, CUDA_TEXTURE_ALIGNMENT), 1),
                                    .pitch_alignment = max_size(attribute(handle, CUDA_TEXTURE_PITCH_ALIGNMENT), 1)};
    for (unsigned axis = 0; axis < 3 && environment_flag("CLARION_TEXTURES", true); axis++) {
        limits.plane[axis] = attribute(handle, CUDA_MAX_PLANE_WIDTH + axis);
        limits.volume[axis] = attribute(handle, CUDA_MAX_VOLUME_WIDTH + axis);
    }
    return limits;
}

/* Returns NULL, or why Clarion cannot use the GPU. */
static const char *describe(struct cuda_gpu *gpu)
{
    int handle = gpu->handle;
    size_t memory;
    if (cuda.device_memory(&memory, handle) != CUDA_SUCCESS)
        return "CUDA does not tell its size";
    memory = reported_memory(memory);
    gpu->common.base.description = describe_hardware(handle);
    struct device_description *description = &gpu->common.base.device.description;
    *description = (struct device_description){
        .type = CL_DEVICE_TYPE_GPU,
        .vendor = "NVIDIA Corporation",
        .vendor_id = NVIDIA_VENDOR_ID,
        .target = target_for(&gpu->common.base.description),
        .compute_units = attribute(handle, CUDA_MULTIPROCESSORS),
        .max_group_size = MAX_GPU_GROUP_SIZE,
        .max_group_depth = MAX_BLOCK_DEPTH,
        .capabilities = &cuda_capabilities,
        .sub_group_size = WARP_SIZE,
        .cache_line_size = GPU_CACHE_LINE,
        .cache_size = attribute(handle, CUDA_CACHE_BYTES),
        .global_memory_size = memory,
        .max_allocation_size =
            memory - max_size(memory / KEPT_SHARE_OF_MEMORY, min_size(memory / 4, LEAST_KEPT_MEMORY)),
    };
    for (unsigned axis = 0; axis < 3; axis++)
        gpu->max_grid[axis] = max_size(attribute(handle, CUDA_MAX_GRID_X + axis), 1);
    gpu->textures.limits = find_texture_limits(handle);
    gpu->max_pitch = attribute(handle, CUDA_MAX_PITCH);
    gpu->max_shared_bytes = max_size(attribute(handle, CUDA_MAX_SHARED_BYTES_ON_REQUEST), USUAL_SHARED_BYTES);
    description->local_memory_size = max_size(gpu->max_shared_bytes - KEPT_SHARED_BYTES, USUAL_SHARED_BYTES);
    gpu->common.manages_memory = attribute(handle, CUDA_HAS_CONCURRENT_MANAGED_MEMORY);
    if (cuda.device_name(description->name, sizeof description->name - 1, handle) != CUDA_SUCCESS ||
        cuda.device_uuid(description->uuid, handle) != CUDA_SUCCESS || !description->compute_units)
        return "CUDA does not describe it";
    if (!description->target)
        return "its compute capability is below 7.0";
    return attribute(handle, CUDA_HAS_UNIFIED_ADDRESSES) ? NULL : "it does not share the host's space of addresses";
}

static struct device *open_gpu(int ordinal)
{
    struct cuda_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return NULL;
    const char *obstacle =
        cuda.device_at(&gpu->handle, ordinal) == CUDA_SUCCESS ? describe(gpu) : "CUDA does not find it";
    if (obstacle && environment_flag("CLARION_LOG", false))
        fprintf(stderr, "clarion: GPU %d (%s) is left out: %s\n", ordinal, gpu->common.base.device.description.name,
                obstacle);
    if (obstacle || !gpu_register(&gpu->common)) {
        free(gpu);
        return NULL;
    }
    gpu->common.backend = &cuda_backend;
    gpu->common.base.device.operations = &operations;
    return &gpu->common.base.device;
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
    unsigned found = 0;
    for (int ordinal = 0; ordinal < count && found < MAX_GPUS; ordinal++)
        found += (devices[found] = open_gpu(ordinal)) != NULL;
    return found;
}
