/* The pauses between looks at a GPU. A wait spins at first, and then naps for a small part of the time so far. Programs
 * repeat themselves, so it spins again around the time at which the last wait ended. */
#ifndef CLARION_DEVICE_GPU_BACKOFF_H
#define CLARION_DEVICE_GPU_BACKOFF_H

#include <stdint.h>

/* Starts as zeros, but for what is expected. */
struct backoff {
    uint64_t expected; /* what an earlier wait had waited */
    uint64_t start;
    uint64_t waited; /* at the last look that found the GPU busy */
};

/* After each such look. */
void backoff_pause(struct backoff *backoff);

#endif
