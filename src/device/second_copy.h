/* A GPU may keep an image a second time, in the layout of its texture units. */
#ifndef CLARION_DEVICE_SECOND_COPY_H
#define CLARION_DEVICE_SECOND_COPY_H

#include "device/gpu.h"

/* Begins a backend's own structure. It is destroyed with its image. */
struct second_copy {
    void (*destroy)(struct second_copy *copy);
};

/* An image's. Starts as zeros. */
struct second_copies {
    _Atomic uint64_t writes; /* counts the commands that write the image, as each is about to start */
    struct second_copy *on_gpu[MAX_GPUS];
};

static inline void second_copies_destroy(struct second_copies *copies)
{
    for (struct second_copy **copy = copies->on_gpu; copy < copies->on_gpu + MAX_GPUS; copy++)
        if (*copy)
            (*copy)->destroy(*copy);
}

#endif
