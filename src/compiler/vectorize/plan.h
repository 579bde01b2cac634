/* Chooses how work-items are packed: along which dimension, how many to a packet, and how many rows at once. */
#ifndef CLARION_COMPILER_PLAN_H
#define CLARION_COMPILER_PLAN_H

#include "compiler/analysis/pattern.h"

struct registers {
    unsigned lanes; /* of 32 bits */
    unsigned count;
};

struct plan {
    unsigned lane_dimension, row_dimension;
    unsigned width;
    unsigned edge_width; /* of the masked packets that run what the others cannot */
    unsigned rows;
    unsigned width_without_rows; /* should they turn out to take different paths */
    unsigned interleaved; /* neighbouring packets that run in step; at width 1, work-items with vectors of their own */
    unsigned tile[3];
    bool has_divergent_loop;
    bool loses_to_one_lane; /* Then compile it anew, as is_faster_unwidened. */
    bool ignores_groups;
    bool keeps_order; /* see cpu_kernel */
    const char *reason;
};

/* Whether anything could be gained by widening; if not, the kernel's own vector types are best left whole. */
bool may_widen(const struct item *item);

unsigned choose_lane_dimension(const struct item *item, unsigned lanes);
struct plan make_plan(const struct item *item, struct registers registers, unsigned lane_dimension);

#endif
