/* Vulkan's texture units read only its own images. So each texture is a second copy, which is brought up to date before
 * a launch reads it. */
#ifndef CLARION_DEVICE_VULKAN_TEXTURES_H
#define CLARION_DEVICE_VULKAN_TEXTURES_H

#include "device/vulkan/timeline.h"

/* Creates the layout of descriptors that every kernel has. */
VkResult vulkan_textures_start(struct vulkan_gpu *gpu);

/* The operations of struct gpu_loader. */
bool vulkan_texture_suits(struct gpu *gpu, const struct texture_candidate *candidate);
bool vulkan_textures_provide(const struct launch_work *launch);

/* Before the launch's first step. */
gpu_result vulkan_textures_update(struct timeline *timeline, const struct launch_work *launch);

/* In each of its steps. */
void vulkan_textures_bind(const struct step *step, const struct launch_work *launch);

#endif
