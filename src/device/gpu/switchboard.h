/* The driver's end of abi/switchboard.h. It has a thread of its own that never calls the GPU's driver, since any such
 * call may wait for a kernel that is waiting for its answer. */
#ifndef CLARION_DEVICE_GPU_SWITCHBOARD_H
#define CLARION_DEVICE_GPU_SWITCHBOARD_H

#include "device/gpu/backend.h"

struct answerer;

/* For the kernels of a module. The result is NULL after a failure. */
gpu_result answerer_start(struct gpu *gpu, const struct module *module, uint64_t default_queue,
                          struct answerer **result);

/* Before a launch that may call: gives it the switchboard. And with NULL, once that has ended or failed. */
void answerer_connect(struct answerer *answerer, struct launch_work *launch);

/* Once no kernel can call. */
void answerer_stop(struct answerer *answerer);

#endif
