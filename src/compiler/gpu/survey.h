/* How a kernel looks to threads that lie along one dimension. */
#ifndef CLARION_COMPILER_GPU_SURVEY_H
#define CLARION_COMPILER_GPU_SURVEY_H

#include "compiler/passes/work_item.h"

enum { SECTOR_BYTES = 32 };

/* Counts are weighted by loop depth. */
struct survey {
    double transactions; /* of a warp */
    double accesses, far_accesses, shared_loads, shared_in_loops, contiguous_in_loops;
    double apart_accesses;      /* far ones in which neighbours share no sector */
    double own_walks;           /* far accesses in loops whose addresses no load in the loop decides */
    double global_bytes;        /* that each work-item moves for itself */
    unsigned narrowest, widest; /* in bytes, of global accesses: contiguous ones, and for the first, parts of words */
    value_list guards;          /* tests of the ids, outside loops, that differ along this dimension */
    unsigned size, shared_size; /* instructions, and those whose result neighbours share; neither is weighted */
    unsigned partings;          /* arms of branches that threads may take differently, and that access memory */
    unsigned registers, carried_registers; /* the second: the most that a loop takes from turn to turn */
    bool is_aligned;                       /* those accesses can all be joined into wide ones */
    bool has_loop, has_divergent_loop, has_atomics;
    bool loops_on_data; /* A divergent loop ends on more than ids and arguments, and so not only at an edge. */
    bool has_arrays;    /* private ones, in memory */
};

struct survey survey_along(const struct item *item, unsigned dimension);

#endif
