/* Texture objects for the images that kernels read. One of a 2D image lies over its memory. One of a 3D image needs a
 * second copy, in the GPU's own layout, which is brought up to date before a launch reads it. */
#ifndef CLARION_DEVICE_CUDA_TEXTURES_H
#define CLARION_DEVICE_CUDA_TEXTURES_H

#include "device/cuda/cuda.h"

/* The operations of struct gpu_loader. */
bool cuda_texture_suits(struct gpu *gpu, const struct texture_candidate *candidate);
bool textures_provide(const struct launch_work *launch);

/* Gives those that were provided. */
void textures_find(const struct launch_work *launch, uint64_t handles[MAX_TEXTURES]);

/* Whether the launch has a 3D image, and so needs textures_before_launch each time that it is issued. */
bool has_volumes(const struct launch_work *launch);

/* The rest are called between cuda_enter and cuda_leave. They must hear of all that writes the GPU's memory. */
cuda_result textures_before_launch(const struct launch_work *launch, cuda_stream stream);
void textures_before_write(struct cuda_gpu *gpu, const struct placement *placement, const struct region *region);
void textures_before_release(struct cuda_gpu *gpu, const void *bytes);

#endif
