/* Cuts a packet function at its barriers. A region is all that can run from one barrier, or the start, before the next;
 * the group runs a region for every packet, and then the region that they returned.
 *
 * A value that crosses a barrier is recomputed if that is cheap. If it is the same throughout the group, it is read
 * from ITEM_SHARED_BEFORE and written to ITEM_SHARED_AFTER, which the group copies back between regions. Otherwise it
 * lies in the packet's part of ITEM_SAVED_VALUES. Private variables move to ITEM_SAVED_VARIABLES. */
#ifndef CLARION_COMPILER_BARRIERS_H
#define CLARION_COMPILER_BARRIERS_H

#include "compiler/support/edit.h"

/* An alloca with such a name holds nothing across a barrier. */
#define TEMPORARY_PREFIX "clarion.temporary"

struct regions {
    value_list functions;
    uint64_t value_bytes, variable_bytes; /* for each packet */
    uint64_t shared_bytes;
    unsigned variable_alignment;
    unsigned lane_regions;  /* From 1 to this, they follow a LANE_BARRIER. */
    ARRAY(unsigned) pauses; /* those that follow a LANE_PAUSE */

    /* Work-items might return while others go on to a barrier. OpenCL forbids it, but GPUs allow it and programs do it.
     * Each packet then remembers its own region, and the group runs the lowest that any waits for. */
    bool packets_may_disagree;
};

/* Needs: what analyse_divergence needs. Consumes the function. */
struct regions cut_at_barriers(LLVMValueRef packet);

#endif
