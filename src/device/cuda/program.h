/* Programs and launches on a GPU. */
#ifndef CLARION_DEVICE_CUDA_PROGRAM_H
#define CLARION_DEVICE_CUDA_PROGRAM_H

#include "device/cuda/cuda.h"
#include "util/numbers.h"

/* What a block may have without asking. */
#define USUAL_SHARED_BYTES (48 * KIB)

extern const struct gpu_loader cuda_loader;

gpu_result cuda_launch(struct gpu *gpu, void *timeline, const struct launch_work *launch);

/* A range that is beyond CUDA's limits has several grids. Stops at the first error. */
cuda_result for_each_grid(const struct launch_work *launch,
                          cuda_result (*take)(const struct cuda_grid *grid, void *data), void *data);

#endif
