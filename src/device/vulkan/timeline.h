/* A timeline records commands, with barriers between them, and submits them to one of the GPU's queues. A submission
 * costs far more than a command, so short commands gather for as long as the GPU has others to do. */
#ifndef CLARION_DEVICE_VULKAN_TIMELINE_H
#define CLARION_DEVICE_VULKAN_TIMELINE_H

#include "device/vulkan/pace.h"
#include "device/vulkan/vulkan.h"

/* Work that takes the GPU this many nanoseconds is submitted at once. */
#define WORTH_SUBMITTING 100000

#define MOST_SCRATCH (8 * KIB)

/* A command, or a part of one that is recorded in several. */
struct step {
    VkPipelineStageFlags stage; /* computing or transfers */
    bool is_ordered;            /* It waits for all that came before. */
    bool has_textures;
    size_t scratch_bytes; /* up to MOST_SCRATCH */
    uint64_t nanoseconds; /* a guess */
    struct sample sample; /* if it is to be timed */

    /* From timeline_enter. */
    VkCommandBuffer commands;
    char *scratch; /* memory that the GPU sees, until the step has run */
    struct place scratch_place;
    VkDescriptorSet descriptors; /* for its textures */
};

/* If the first succeeds, the caller records the step and calls the second. */
gpu_result timeline_enter(struct timeline *timeline, struct step *step);
void timeline_leave(struct timeline *timeline, const struct step *step);

/* Between those two. */
void timeline_bind(struct timeline *timeline, VkPipeline pipeline);

/* The first stands for all that the timeline has so far, and the second waits for that. */
uint64_t timeline_position(struct timeline *timeline);
gpu_result timeline_await(struct timeline *timeline, uint64_t position);

/* Waits for all that the timeline, or each of the GPU's, has so far. */
gpu_result timeline_finish(struct timeline *timeline);
void timelines_finish(struct vulkan_gpu *gpu);

/* The operations of device/gpu/backend.h. */
gpu_result timeline_create(struct gpu *gpu, void **created);
gpu_result timeline_create_fence(struct gpu *gpu, bool is_timed, void **created);
gpu_result timeline_signal(struct gpu *gpu, void *handle, void *fence_handle);
void timeline_flush(struct gpu *gpu, void *handle, bool is_urgent);
gpu_result timeline_poll(struct gpu *gpu, void *handle, void *fence_handle);
uint64_t timeline_nanoseconds_between(struct gpu *gpu, void *start, void *end);

#endif
