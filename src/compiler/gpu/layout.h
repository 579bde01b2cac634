/* Chooses how work-items become threads: which dimension a warp runs along, the block, and the items of a thread. */
#ifndef CLARION_COMPILER_GPU_LAYOUT_H
#define CLARION_COMPILER_GPU_LAYOUT_H

#include "compiler/gpu/survey.h"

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

unsigned items_per_thread(const struct layout *layout);
unsigned threads_per_group(const struct layout *layout);

/* The rest are the rules that choose_layout follows, for a target that changes its choice. */
enum { SMALL_BLOCK_THREADS = 64 }; /* also the fewest with which the blocks of a multiprocessor can fill it */

bool has_assembly(const struct item *item);
bool can_tell_warps(const struct item *item);
/* Null if a thread may run several. */
const char *reason_for_one_item(const struct item *item);
/* Halves the counts until the thread's code and its registers are within bounds. */
void limit_copies(const struct item *item, const struct survey *survey, unsigned registers, unsigned counts[2]);
/* Gives each thread `count` of a group's work-items: neighbours if they load the same elements, and otherwise such that
 * a warp keeps its neighbours. */
void share_out_axis(const struct item *item, struct layout *layout, unsigned axis, unsigned count);

#endif
