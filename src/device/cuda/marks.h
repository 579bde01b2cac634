/* CUDA events in one stream, which show how far it has got and time its work. They are used again, never destroyed. */
#ifndef CLARION_DEVICE_CUDA_MARKS_H
#define CLARION_DEVICE_CUDA_MARKS_H

#include "device/cuda/work.h"

struct mark {
    struct mark *next;
    cuda_event event;
    bool is_timed;
};

/* Starts as zeros. One thread at a time records, and one at a time calls the other functions. */
struct marks {
    struct mark *_Atomic spare[2];  /* by whether they are timed */
    struct mark *latest;            /* the end of the last timed work on the GPU */
    uint64_t latest_time, last_end; /* of that, and of any timed work */
};

/* The caller has entered the GPU. A failure leaves the mark NULL. */
cuda_result mark_record(struct marks *marks, cuda_stream stream, bool is_timed, struct mark **mark);

/* Sets the start and end of timed work that has succeeded, on the host's clock. */
void marks_time(struct marks *marks, const struct gpu *gpu, struct progress *progress);

/* For work that is over. */
void marks_recycle(struct marks *marks, struct progress *progress);

#endif
