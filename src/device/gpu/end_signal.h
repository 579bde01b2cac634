/* A word of pinned memory that a timeline writes when it reaches a point. Each question to a GPU takes over a
 * microsecond, so a thread that watches the word sees a short command end sooner. */
#ifndef CLARION_DEVICE_GPU_END_SIGNAL_H
#define CLARION_DEVICE_GPU_END_SIGNAL_H

#include "device/gpu/backend.h"

/* Starts as zeros. For one thread at a time. */
struct end_signal {
    _Atomic uint32_t *word;
    uint32_t last_ticket;
    uint64_t last_question;
    bool is_broken;
};

/* Has the timeline write it when all that is now in it is over. Returns a ticket, or 0 where the GPU cannot do that. */
uint32_t end_signal_arm(struct end_signal *signal, struct gpu *gpu, void *timeline);

/* As gpu_poll for the timeline's end, given the latest ticket. */
gpu_result end_signal_poll(struct end_signal *signal, uint32_t ticket, struct gpu *gpu, void *timeline);

#endif
