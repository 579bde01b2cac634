/* What device/gpu asks of Vulkan. */
#include "device/vulkan/launch.h"
#include "device/vulkan/pipeline.h"
#include "device/vulkan/textures.h"
#include "device/vulkan/transfer.h"

/* The device is kept until the process ends. */
static gpu_result start(struct gpu *common)
{
    struct vulkan_gpu *gpu = vulkan_gpu_of(common);
    VkDevice device = gpu->device;
    VkResult result = device ? VK_SUCCESS : survey_create_device(&gpu->survey, gpu->target.target.vulkan.bits, &device);
    if (result != VK_SUCCESS || gpu->layout)
        return result_of(result);
    gpu->device = device;
    if (!vulkan_find_functions(device, &gpu->vk))
        return result_of(VK_ERROR_INITIALIZATION_FAILED);
    for (uint32_t index = 0; index < gpu->survey.queue_count; index++)
        gpu->vk.GetDeviceQueue(device, gpu->survey.family, index, &gpu->queues[index].handle);
    if ((result = vulkan_textures_start(gpu)) != VK_SUCCESS)
        return result_of(result);
    VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, VULKAN_PUSHED_WORDS * sizeof(uint32_t)};
    VkPipelineLayoutCreateInfo request = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &gpu->textures.layout,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &pushed};
    VkPipelineLayout layout;
    result = gpu->vk.CreatePipelineLayout(device, &request, NULL, &layout);
    if (result == VK_SUCCESS)
        gpu->layout = layout;
    return result_of(result);
}

static gpu_result allocate(struct gpu *gpu, enum memory_kind kind, size_t size, void **bytes)
{
    static const enum memory_purpose purposes[] = {
        [MEMORY_PINNED] = FOR_STAGING, [MEMORY_DEVICE] = FOR_GPU, [MEMORY_UNIFIED] = FOR_BOTH};
    return memory_allocate(vulkan_gpu_of(gpu), purposes[kind], size, bytes);
}

static void release(struct gpu *gpu, enum memory_kind kind, void *bytes)
{
    (void)kind;
    memory_release(vulkan_gpu_of(gpu), bytes);
}

static gpu_result pin(struct gpu *gpu, void *bytes, size_t size)
{
    return memory_import(vulkan_gpu_of(gpu), bytes, size);
}

/* The pages may be the application's, and so one side of a copy that does not hold their object. */
static void unpin(struct gpu *gpu, void *bytes)
{
    timelines_finish(vulkan_gpu_of(gpu));
    memory_release(vulkan_gpu_of(gpu), bytes);
}

static uint64_t locate(struct gpu *gpu, const void *byte)
{
    return memory_address(vulkan_gpu_of(gpu), byte);
}

const struct gpu_backend vulkan_backend = {
    .loader = &vulkan_loader,
    .start = start,
    .describe = vulkan_describe,
    .allocate = allocate,
    .pin = pin,
    .release = release,
    .unpin = unpin,
    .unload = code_unload,
    .create_timeline = timeline_create,
    .create_fence = timeline_create_fence,
    .copy = vulkan_copy,
    .fill = vulkan_fill,
    .launch = vulkan_launch,
    .signal = timeline_signal,
    .poll = timeline_poll,
    .nanoseconds_between = timeline_nanoseconds_between,
    .flush = timeline_flush,
    .locate = locate,
    .may_run_long = vulkan_may_run_long,
    .launch_in_parts = vulkan_launch_in_parts,
};
