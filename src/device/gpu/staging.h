/* A GPU's copy engines reach only pinned memory, so pageable bytes pass through some. */
#ifndef CLARION_DEVICE_GPU_STAGING_H
#define CLARION_DEVICE_GPU_STAGING_H

#include "device/gpu/backend.h"
#include "util/numbers.h"

enum route {
    ROUTE_HOST, /* the host reaches both sides */
    ROUTE_DIRECT,
    ROUTE_UPLOAD,   /* from pageable memory */
    ROUTE_DOWNLOAD, /* to pageable memory */
};

enum route route_of(const struct gpu *gpu, const struct copy_work *copy, bool follows_work);

/* NULL when out of memory. */
struct staging *staging_create(void);

/* Pinned memory for a small copy in a stream. NULL when all are taken. */
#define SLOT_SIZE (128 * KIB)
char *slot_take(struct gpu *gpu);
void slot_return(struct gpu *gpu, const char *slot);

/* These use several cores if the region is large. */
void copy_on_host(struct gpu *gpu, struct copy_work copy);
void fill_on_host(struct gpu *gpu, struct fill_work fill);

/* Takes any route, on a timeline of its own. The host copies one piece while the GPU copies others. */
gpu_result copy_and_wait(struct gpu *gpu, struct copy_work copy);

/* For the fence, or if that is NULL for the end of the timeline. */
gpu_result gpu_await(struct gpu *gpu, void *timeline, void *fence);

/* Waits for what the function issues to such a timeline. */
gpu_result issue_and_wait(struct gpu *gpu, gpu_result (*issue)(struct gpu *gpu, void *timeline, void *data),
                          void *data);

#endif
