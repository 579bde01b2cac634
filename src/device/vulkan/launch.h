/* From a launch to its dispatches. */
#ifndef CLARION_DEVICE_VULKAN_LAUNCH_H
#define CLARION_DEVICE_VULKAN_LAUNCH_H

#include "device/gpu/backend.h"

/* The operations of device/gpu/backend.h. */
extern const struct gpu_loader vulkan_loader;
gpu_result vulkan_launch(struct gpu *gpu, void *timeline, const struct launch_work *launch);
bool vulkan_may_run_long(const struct launch_work *launch);
gpu_result vulkan_launch_in_parts(struct gpu *gpu, void *timeline, const struct launch_work *launch);

#endif
