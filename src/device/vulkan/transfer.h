/* Copies and fills, of any shape and alignment. */
#ifndef CLARION_DEVICE_VULKAN_TRANSFER_H
#define CLARION_DEVICE_VULKAN_TRANSFER_H

#include "device/vulkan/timeline.h"

gpu_result vulkan_copy(struct gpu *gpu, void *timeline, struct copy_work copy);
gpu_result vulkan_fill(struct gpu *gpu, void *timeline, const struct fill_work *fill);

#define WHOLE_IMAGE ((VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1})

/* Replaces all of the image, which has about that many bytes, and leaves it for kernels to sample. */
gpu_result vulkan_copy_to_image(struct vulkan_gpu *gpu, struct timeline *timeline, VkBuffer from, VkImage to,
                                const VkBufferImageCopy *copy, size_t bytes);

#endif
