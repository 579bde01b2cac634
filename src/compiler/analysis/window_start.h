/* A loop over a window may count positions, as from `max(x - r, 0)`, or offsets, as from `max(-r, -x)`. Away from the
 * edges, the first kind of start moves with the work-item, and the second does not. */
#ifndef CLARION_COMPILER_WINDOW_START_H
#define CLARION_COMPILER_WINDOW_START_H

#include "compiler/analysis/divergence.h"

/* For a minimum, maximum or select, of whose two values only `moving` has a stride. */
bool usually_starts_alike(const struct divergence *divergence, LLVMValueRef choice, LLVMValueRef moving);

#endif
