/* A pipe as kernels see it: the address of this header. A state for each slot follows it, and then the slots. All start
 * as zeros. Both C and OpenCL C include this file. */
#ifndef CLARION_ABI_PIPE_H
#define CLARION_ABI_PIPE_H

#include "abi/words.h"

enum pipe_end { PIPE_WRITING_END, PIPE_READING_END };

struct pipe_header {
    /* How many packets each end has reserved so far. Each count has a cache line to itself. */
    struct {
        uint64_t reserved, padding[7];
    } ends[2];
    unsigned capacity, packet_size;
};

/* A state is an unsigned: how often its slot has been filled or emptied. */
#define PIPE_BYTES(capacity, packet_size)                                                                              \
    (sizeof(struct pipe_header) + (uint64_t)(capacity) * (sizeof(unsigned) + (packet_size)))

#endif
