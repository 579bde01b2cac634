/* What a work-item must take with it, if it is to stop at the start of a loop's turn and go on later. */
#ifndef CLARION_COMPILER_LOOP_STATE_H
#define CLARION_COMPILER_LOOP_STATE_H

#include "compiler/analysis/cfg.h"

struct loop_state {
    value_list saved;      /* the header's phis, and then what the loop and the code after it use from before */
    value_list recomputed; /* from those and from the launch, each after its operands */
    struct map follows;    /* the blocks that can run from the header on */
};

/* For an outermost loop of an item function. False unless all that must be saved is a number or a pointer. */
bool find_loop_state(const struct cfg *cfg, const struct loop *loop, struct loop_state *state);

#endif
