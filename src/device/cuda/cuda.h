/* One NVIDIA GPU. */
#ifndef CLARION_DEVICE_CUDA_CUDA_H
#define CLARION_DEVICE_CUDA_CUDA_H

#include "device/cuda/library.h"
#include "device/gpu/backend.h"

/* A size of 0 allows no texture. */
struct texture_limits {
    size_t alignment, pitch_alignment;
    size_t plane[3]; /* the width, the height and the pitch */
    size_t volume[3];
};

struct texture_store {
    struct texture_limits limits;
    struct lock lock;
    void *blocks;
    _Atomic size_t volume_bytes;
};

struct cuda_gpu {
    struct gpu common;
    int handle;
    uint64_t max_grid[3];
    size_t max_pitch, max_shared_bytes;
    cuda_context context;
    struct texture_store textures;
};

static inline struct cuda_gpu *cuda_gpu_of(const struct device *device)
{
    return (struct cuda_gpu *)device;
}

extern const struct gpu_backend cuda_backend;

/* CUDA's name and words for an error. */
struct gpu_message cuda_describe(cuda_result error);

/* Nearly every call of CUDA needs the GPU's context to be the thread's. Leaving gives the application's back. They do
 * not nest. */
void cuda_enter(const struct gpu *gpu);
gpu_result cuda_leave(cuda_result result);

#endif
