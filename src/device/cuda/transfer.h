/* Copies and fills in a CUDA stream, of memory that CUDA knows. */
#ifndef CLARION_DEVICE_CUDA_TRANSFER_H
#define CLARION_DEVICE_CUDA_TRANSFER_H

#include "device/cuda/cuda.h"

gpu_result cuda_copy(struct gpu *gpu, void *timeline, struct copy_work copy);
gpu_result cuda_fill(struct gpu *gpu, void *timeline, const struct fill_work *fill);

#endif
