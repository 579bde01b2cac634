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
    unsigned groups; /* in a block, each with those threads */
    const char *reason;
};

struct layout choose_layout(const struct item *item);

/* For a target whose barriers can hold a part of a warp. The first lets a thread take more of a group's work-items, if
 * one warp can then run them all, and comes before join_items. The second puts several small groups into a block. */
void fit_group_to_warp(const struct item *item, struct layout *layout);
void pack_groups(const struct item *item, struct layout *layout);

unsigned items_per_thread(const struct layout *layout);
unsigned threads_per_group(const struct layout *layout);

#endif
