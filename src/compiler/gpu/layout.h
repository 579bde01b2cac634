/* Chooses how work-items become threads: which dimension a warp runs along, the block, and the items of a thread. */
#ifndef CLARION_COMPILER_GPU_LAYOUT_H
#define CLARION_COMPILER_GPU_LAYOUT_H

#include "compiler/passes/work_item.h"

/* The work-items that one thread runs along an axis. */
struct copies {
    unsigned count, step;
};

/* The arrays go by axis: 0 is the one along which a warp's threads lie. */
struct layout {
    unsigned dimension[3];
    unsigned threads[3]; /* zeros when the local size is not known */
    struct copies copies[3];
    const char *reason;
};

struct layout choose_layout(const struct item *item);

unsigned items_per_thread(const struct layout *layout);

#endif
