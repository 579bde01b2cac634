/* A rough sketch of a packet's work: enough to choose its dimension and its tile. */
#ifndef CLARION_COMPILER_PROFILE_H
#define CLARION_COMPILER_PROFILE_H

#include "compiler/analysis/divergence.h"

/* The lanes share one wide access while they use at least one element in this many. */
enum { MAX_SPARSENESS = 4 };

/* Counts are weighted by loop depth. */
struct profile {
    double cost; /* of a packet */
    double instructions, accesses, far_accesses, far_strides;
    double outside_loops;  /* of the instructions */
    double near_accesses;  /* which become one wide access */
    double row_stores;     /* the far strides that store, in loops */
    unsigned most_carried; /* registers, from one turn of a loop to the next */
    bool has_branchy_loop; /* of more than one block */
    bool has_loop, has_divergent_loop, has_call, has_guess;
};

struct profile profile_of(const struct divergence *divergence);

/* Whether the lanes' addresses are so close that one wide access covers them. */
bool has_near_stride(const struct divergence *divergence, LLVMValueRef access);
/* Whether a loop's length comes from each work-item's own data, as that of a sparse row or a list of neighbours. */
bool is_ragged(const struct divergence *divergence, const struct loop *loop);

#endif
