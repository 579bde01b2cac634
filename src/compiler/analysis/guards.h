/* The branches that decide whether a block runs, where that is a plain chain of tests. */
#ifndef CLARION_COMPILER_GUARDS_H
#define CLARION_COMPILER_GUARDS_H

#include "compiler/analysis/cfg.h"

struct guard {
    LLVMValueRef branch;
    LLVMBasicBlockRef to;
};

typedef ARRAY(struct guard) guard_list;

/* Adds those that all hold exactly when a turn goes on from `top`, which dominates the block, to the block. False if
 * there are no such, as after `a || b`, or if the two are in different loops. */
bool find_guards(const struct cfg *cfg, const struct block *top, const struct block *block, guard_list *guards);

/* The same for the edge from the block to one of its successors. */
bool find_guards_of_edge(const struct cfg *cfg, const struct block *top, const struct block *block,
                         const struct block *successor, guard_list *guards);

bool holds_if_true(struct guard guard);

#endif
