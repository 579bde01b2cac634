/* Fences in one timeline, which show how far it has got and time its work. They are used again, never destroyed. */
#ifndef CLARION_DEVICE_GPU_MARKS_H
#define CLARION_DEVICE_GPU_MARKS_H

#include "device/gpu/work.h"

struct mark {
    struct mark *next;
    void *fence;
    bool is_timed;
};

/* Starts as zeros. One thread at a time records, and one at a time calls the other functions. */
struct marks {
    struct mark *_Atomic spare[2];  /* by whether they are timed */
    struct mark *latest;            /* the end of the last timed work on the GPU */
    uint64_t latest_time, last_end; /* of that, and of any timed work */
};

/* A failure leaves the mark NULL. */
gpu_result mark_record(struct marks *marks, struct gpu *gpu, void *timeline, bool is_timed, struct mark **mark);

/* Sets the start and end of timed work that has succeeded, on the host's clock. */
void marks_time(struct marks *marks, struct gpu *gpu, struct progress *progress);

/* For work that is over. */
void marks_recycle(struct marks *marks, struct progress *progress);

#endif
