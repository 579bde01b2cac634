#ifndef CLARION_DEVICE_GPU_CHILDREN_H
#define CLARION_DEVICE_GPU_CHILDREN_H

#include "device/gpu/backend.h"

/* Runs a launch that enqueues others, and those, and waits for them. The command is the launch or its command buffer.
 * It gets a failure that is not the GPU's. */
gpu_result gpu_run_with_children(struct gpu *gpu, struct work *command, const struct launch_work *launch);

#endif
