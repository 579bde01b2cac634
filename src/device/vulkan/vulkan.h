/* One GPU behind Vulkan. */
#ifndef CLARION_DEVICE_VULKAN_VULKAN_H
#define CLARION_DEVICE_VULKAN_VULKAN_H

#include "device/vulkan/memory.h"
#include "device/vulkan/survey.h"
#include "toolchain/vulkan_target.h"

struct vulkan_queue {
    struct lock lock;
    VkQueue handle;
};

/* What textures.c keeps. */
struct vulkan_textures {
    VkDescriptorSetLayout layout;
    struct lock lock;                              /* for creating textures and samplers */
    VkSampler samplers[2 * SAMPLER_FILTER_LINEAR]; /* by their bits */
    _Atomic size_t count, bytes;
};

struct vulkan_gpu {
    struct gpu common;
    struct survey survey;
    struct vulkan_target target;
    uint64_t longest_submission; /* in nanoseconds; 0 if launches are never split */

    /* From the start on. */
    VkDevice device;
    struct vulkan_functions vk;
    VkPipelineLayout layout; /* every kernel's */
    struct vulkan_queue queues[MOST_QUEUES];
    struct timeline *_Atomic timelines;
    _Atomic unsigned timeline_count;
    _Atomic gpu_result failure; /* after which commands have been lost */
    struct chunks chunks;
    struct vulkan_textures textures;
};

static inline struct vulkan_gpu *vulkan_gpu_of(const struct gpu *gpu)
{
    return (struct vulkan_gpu *)gpu;
}

extern const struct gpu_backend vulkan_backend;

#endif
