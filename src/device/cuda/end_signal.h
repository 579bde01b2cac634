/* A word of pinned memory that a stream writes when it reaches a point. Each question to CUDA takes over a microsecond,
 * so a thread that watches the word sees a short command end sooner. */
#ifndef CLARION_DEVICE_CUDA_END_SIGNAL_H
#define CLARION_DEVICE_CUDA_END_SIGNAL_H

#include "device/cuda/cuda.h"

/* Starts as zeros. For one thread at a time. */
struct end_signal {
    _Atomic uint32_t *word;
    uint32_t last_ticket;
    uint64_t last_question;
    bool is_broken;
};

/* Has the stream write it when all that is now in it is over. Returns a ticket, or 0 where CUDA cannot do that. */
uint32_t end_signal_arm(struct end_signal *signal, const struct gpu *gpu, cuda_stream stream);

/* As gpu_query for the stream's end, given the latest ticket. */
cuda_result end_signal_query(struct end_signal *signal, uint32_t ticket, struct gpu *gpu, cuda_stream stream);

#endif
