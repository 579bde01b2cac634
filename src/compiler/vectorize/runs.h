/* A work-item often uses a run of neighbouring elements, such as a struct's fields or a part of its own row, while
 * the next work-item's lie elsewhere. One access to the run in each lane, and a transposition, then cost much less than
 * one access to each element in each lane. */
#ifndef CLARION_COMPILER_RUNS_H
#define CLARION_COMPILER_RUNS_H

#include "compiler/analysis/pattern.h"

enum { RUN_BYTES = 16 };

/* Asks LLVM to unroll the loops that step along a row, so that each turn has a run. Returns whether there are any. */
bool mark_row_walks(const struct item *item, const struct divergence *divergence);

/* Makes each run one access to a vector. Returns whether there were any. */
bool merge_runs(const struct item *item, const struct divergence *divergence);

/* Whether the access is to one number, and is not as cheap already as it would be in a run. */
bool suits_run(const struct divergence *divergence, LLVMValueRef access);

#endif
