/* Copies and fills in a CUDA stream, of memory that CUDA knows. The caller has entered the GPU. */
#ifndef CLARION_DEVICE_CUDA_TRANSFER_H
#define CLARION_DEVICE_CUDA_TRANSFER_H

#include "device/cuda/cuda.h"

/* The same bytes in as few slices and rows as can be. */
struct copy_work copy_simplified(struct copy_work copy);

cuda_result issue_copy(const struct gpu *gpu, cuda_stream stream, struct copy_work copy);
cuda_result issue_fill(const struct gpu *gpu, cuda_stream stream, const struct fill_work *fill);

#endif
