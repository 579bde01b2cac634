/* Computes what a foreseeable value of a loop is in another round, which may never come. */
#ifndef CLARION_COMPILER_GPU_OTHER_ROUNDS_H
#define CLARION_COMPILER_GPU_OTHER_ROUNDS_H

#include "compiler/analysis/foresight.h"

enum { FIRST_ROUND = -1 };

struct other_round {
    const struct cfg *cfg;
    const struct loop *loop;
    LLVMBuilderRef builder; /* Each value is computed once, so this may only move on. */
    int distance;           /* in rounds from the one that runs; or FIRST_ROUND, from the preheader */
    struct map copies;
    LLVMValueRef comes; /* If it is not null, and is false, the round that runs stands in. */
};

LLVMValueRef value_in_other_round(struct other_round *round, LLVMValueRef value);

/* Whether a conditional branch goes to that block. It is never poison. */
LLVMValueRef build_is_taken(struct other_round *round, LLVMValueRef branch, LLVMBasicBlockRef to);

/* Whether it is conditional, and its condition foreseeable. */
bool is_foreseeable_branch(const struct cfg *cfg, const struct loop *loop, LLVMValueRef branch);

#endif
