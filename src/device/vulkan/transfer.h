/* Copies and fills, of any shape and alignment. */
#ifndef CLARION_DEVICE_VULKAN_TRANSFER_H
#define CLARION_DEVICE_VULKAN_TRANSFER_H

#include "device/gpu/backend.h"

gpu_result vulkan_copy(struct gpu *gpu, void *timeline, struct copy_work copy);
gpu_result vulkan_fill(struct gpu *gpu, void *timeline, const struct fill_work *fill);

#endif
