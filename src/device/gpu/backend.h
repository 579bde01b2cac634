/* The part of a GPU that does not depend on its maker, and what that asks of the maker's driver.
 *
 * A timeline runs what is issued to it, in order. A fence shows that one has got to a certain point. */
#ifndef CLARION_DEVICE_GPU_BACKEND_H
#define CLARION_DEVICE_GPU_BACKEND_H

#include "abi/image.h"
#include "device/gpu.h"
#include "util/lock.h"

/* One of these, or else an error of the backend's own. */
typedef int gpu_result;
enum { GPU_SUCCESS = 0, GPU_OUT_OF_MEMORY = -1, GPU_NOT_READY = -2 };

struct gpu_message {
    char text[160];
};

enum memory_kind {
    MEMORY_PAGEABLE, /* the host's, which no GPU can reach */
    MEMORY_PINNED,
    MEMORY_DEVICE,
    MEMORY_MANAGED, /* It moves between the host and the GPUs on demand. */
    MEMORY_UNIFIED, /* the host's, and the GPU's own too, though kernels know it by other addresses */
};

/* It begins the backend's own structure. */
struct gpu {
    struct gpu_device base;
    const struct gpu_backend *backend;
    bool manages_memory; /* the host may use managed memory while kernels run */

    struct lock state_lock; /* for starting, and for the fault */
    bool is_started;
    char fault_text[320];

    void *idle_timeline;            /* on which nothing runs, so that only a fault shows there */
    struct stream *_Atomic streams; /* only added to: a closed one waits for the next queue */
    struct garbage *garbage;
    struct staging *staging;
    struct poller *poller;
};

struct gpu_variant; /* see program.h */

/* A 2D or 3D image of one level, which a launch only reads, and whose format has a texel. */
struct texture_candidate {
    const struct launch_work *launch;
    struct image_descriptor image;
    const struct memory_range *memory;
    bool is_volume;
};

/* A failure leaves its reason in the log, unless that is the host's memory. */
struct gpu_loader {
    size_t variant_size;

    /* Takes what the compiler wrote, and sets the variant's code. */
    bool (*load)(struct gpu_variant *variant, const char *product, struct text *log);

    /* The last step before a launch is submitted. */
    bool (*prepare)(const struct launch_work *launch, struct text *log);

    /* The first tells whether the GPU could read an image as a texture. The second makes those that the code uses. */
    bool (*suits_texture)(struct gpu *gpu, const struct texture_candidate *candidate);
    bool (*provide_textures)(const struct launch_work *launch);
};

/* Any thread may call these. Timelines and fences are never destroyed. Memory is named by pointers that differ from
 * those of all other memory in the process. */
struct gpu_backend {
    const struct gpu_loader *loader;
    bool shares_addresses; /* Each of its GPUs reaches the memory of the others. */

    /* Comes first, and again if the GPU then failed to start. */
    gpu_result (*start)(struct gpu *gpu);
    struct gpu_message (*describe)(gpu_result error);

    gpu_result (*allocate)(struct gpu *gpu, enum memory_kind kind, size_t size, void **bytes);
    gpu_result (*pin)(struct gpu *gpu, void *bytes, size_t size);

    /* These may wait for every running kernel. */
    void (*release)(struct gpu *gpu, enum memory_kind kind, void *bytes);
    void (*unpin)(struct gpu *gpu, void *bytes);
    void (*unload)(struct gpu *gpu, void *code);

    gpu_result (*create_timeline)(struct gpu *gpu, void **timeline);
    gpu_result (*create_fence)(struct gpu *gpu, bool is_timed, void **fence);

    /* These add to a timeline. No memory of theirs is pageable. */
    gpu_result (*copy)(struct gpu *gpu, void *timeline, struct copy_work copy);
    gpu_result (*fill)(struct gpu *gpu, void *timeline, const struct fill_work *fill);
    gpu_result (*launch)(struct gpu *gpu, void *timeline, const struct launch_work *launch);
    gpu_result (*signal)(struct gpu *gpu, void *timeline, void *fence);

    /* Whether the fence has been reached, or for NULL the timeline's end. Asking must make that happen in time. An
     * error is a fault, after which the GPU runs nothing. */
    gpu_result (*poll)(struct gpu *gpu, void *timeline, void *fence);

    /* For timed fences that have been reached. */
    uint64_t (*nanoseconds_between)(struct gpu *gpu, void *start, void *end);

    /* The rest may be NULL. */

    gpu_result (*write_word)(struct gpu *gpu, void *timeline, void *word, uint32_t value);

    /* Follows each whole command, for a backend that holds some back. Unless it is urgent, that may wait for more. */
    void (*flush)(struct gpu *gpu, void *timeline, bool is_urgent);

    /* The address by which kernels know a byte, where that is not its name. */
    uint64_t (*locate)(struct gpu *gpu, const void *byte);

    /* A launch that a watchdog might stop goes to the second, which waits for each of its parts. */
    bool (*may_run_long)(const struct launch_work *launch);
    gpu_result (*launch_in_parts)(struct gpu *gpu, void *timeline, const struct launch_work *launch);

    /* A batch is launches that are prepared once, to be issued as one, by one thread at a time. NULL if that fails. */
    void *(*create_batch)(struct gpu *gpu, struct work *const *launches, size_t count);
    gpu_result (*launch_batch)(struct gpu *gpu, void *timeline, void *batch);
    void (*destroy_batch)(struct gpu *gpu, void *batch);
};

static inline struct gpu *gpu_of(const struct device *device)
{
    return (struct gpu *)device;
}

/* For a backend's device_operations, with stream.h's stream_submit and stream_help. */
extern const struct gpu_operations gpu_common_operations;

/* Gives a described GPU its index. One thread at a time. False when there are MAX_GPUS already. */
bool gpu_register(struct gpu *gpu);

/* Notes the reason for gpu_left_out, and prints it under CLARION_LOG. One thread at a time. */
void gpu_leave_out(const char *name, const char *reason);

/* The backend's poll, of which an error becomes the GPU's fault. */
gpu_result gpu_poll(struct gpu *gpu, void *timeline, void *fence);

void gpu_flush(struct gpu *gpu, void *timeline, bool is_urgent);

/* In the child of a fork, which can use neither a GPU nor any lock that guards one. */
bool gpus_are_forked(void);

#endif
