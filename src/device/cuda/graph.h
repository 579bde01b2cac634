/* The backend's batches, which are CUDA's graphs. */
#ifndef CLARION_DEVICE_CUDA_GRAPH_H
#define CLARION_DEVICE_CUDA_GRAPH_H

#include "device/cuda/cuda.h"

void *graph_create(struct gpu *gpu, struct work *const *launches, size_t count);
gpu_result graph_launch(struct gpu *gpu, void *timeline, void *batch);
void graph_destroy(struct gpu *gpu, void *batch);

#endif
