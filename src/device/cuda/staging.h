/* A GPU's copy engines reach only pinned memory, so pageable bytes pass through some. */
#ifndef CLARION_DEVICE_CUDA_STAGING_H
#define CLARION_DEVICE_CUDA_STAGING_H

#include "device/cuda/cuda.h"
#include "util/numbers.h"

enum route {
    ROUTE_HOST, /* neither side is a GPU's */
    ROUTE_DIRECT,
    ROUTE_UPLOAD,   /* from pageable memory */
    ROUTE_DOWNLOAD, /* to pageable memory */
};

enum route route_of(const struct copy_work *copy);

/* NULL when out of memory. */
struct staging *staging_create(void);

/* Pinned memory for a small copy in a stream. NULL when all are taken. */
#define SLOT_SIZE (128 * KIB)
char *slot_take(struct gpu *gpu);
void slot_return(struct gpu *gpu, const char *slot);

/* These use several cores if the region is large. */
void copy_on_host(const struct gpu *gpu, struct copy_work copy);
void fill_on_host(const struct gpu *gpu, struct fill_work fill);

/* Takes any route, in a stream of its own. The host copies one piece while the GPU copies others. */
cuda_result copy_and_wait(struct gpu *gpu, struct copy_work copy);

/* Waits for what the function issues in such a stream. The function runs within the GPU's context. */
cuda_result issue_and_wait(struct gpu *gpu, cuda_result (*issue)(cuda_stream stream, void *data), void *data);

#endif
