/* Turns a function of one work-item into a function of a packet, which runs a work-item in each SIMD lane. */
#ifndef CLARION_COMPILER_WIDEN_H
#define CLARION_COMPILER_WIDEN_H

#include "compiler/analysis/divergence.h"

struct widen_options {
    unsigned width;
    bool is_masked; /* only the first ITEM_LANE_COUNT lanes are work-items */
    bool may_bail;  /* it may return PACKET_BAILED instead of handling an edge */
    bool has_fast_gather;
    bool has_fast_scatter; /* if it has any; AMD's are slower than a store for each lane */
    bool has_slow_masked_loads;
    unsigned register_lanes; /* of 32 bits */
    unsigned largest_table;  /* in bytes: see tables.h */
    bool packs_vectors;
    bool has_full_copies;     /* see full_packets.h */
    bool has_tiles;           /* Its groups have several rows, which run before the next group does. */
    bool takes_whole_objects; /* each pointer among the parameters is the start of one */
    bool has_short_buffers;   /* each pointer among the parameters leads into an object of under 2^31 bytes */
};

struct widened {
    LLVMValueRef function;
    bool bails;
};

/* Widens the work-item function (passes/work_item.h). The result has the same type, and takes the first lane's ids.
 * Needs: what analyse_divergence needs, and private arrays marked. Leaves variables for sroa to promote. */
struct widened widen_item_function(LLVMValueRef item, const struct shape *parameters, struct widen_options options);

/* Widens any other function, to one that is to be inlined. A linear parameter takes the first lane's value. */
LLVMValueRef widen_function(LLVMValueRef scalar, const struct shape *parameters, struct widen_options options);

#endif
