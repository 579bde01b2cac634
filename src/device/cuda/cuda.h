/* One NVIDIA GPU. */
#ifndef CLARION_DEVICE_CUDA_CUDA_H
#define CLARION_DEVICE_CUDA_CUDA_H

#include "device/cuda/library.h"
#include "device/gpu.h"
#include "util/lock.h"

struct gpu {
    struct gpu_device base;
    int handle;
    uint64_t max_grid[3];
    size_t max_pitch, max_shared_bytes;
    bool manages_memory; /* the host may use managed memory while kernels run */

    struct lock state_lock; /* for starting, and for the fault */
    bool is_started;
    char fault_text[320];

    cuda_context context;
    struct stream *_Atomic streams; /* only added to: a closed one waits for the next queue */
    struct garbage *garbage;
    struct staging *staging;
    struct poller *poller;
};

static inline struct gpu *gpu_of(const struct device *device)
{
    return (struct gpu *)device;
}

/* Nearly every call of CUDA needs the GPU's context to be the thread's. Leaving gives the application's back. */
static inline void gpu_enter(const struct gpu *gpu)
{
    cuda.push_context(gpu->context);
}

static inline cuda_result gpu_leave(cuda_result result)
{
    cuda_context context;
    cuda.pop_context(&context);
    return result;
}

/* Whether the stream has reached the event, or its own end if that is NULL. An error is a fault that has poisoned the
 * context, and becomes the GPU's. */
cuda_result gpu_query(struct gpu *gpu, cuda_stream stream, cuda_event event);

/* In the child of a fork, which can use neither CUDA nor any lock that guards it. */
bool cuda_is_forked(void);

#endif
