/* Where a loop's counter starts at a place of each work-item's own and ends at the same one for all, lanes may as well
 * start late as end early. They then have one counter, and what it indexes needs no gather. */
#ifndef CLARION_COMPILER_COMMON_COUNTERS_H
#define CLARION_COMPILER_COMMON_COUNTERS_H

#include "compiler/passes/work_item.h"
#include "compiler/vectorize/widener.h"

/* Returns whether there were any such loops. They must then be made normal again. */
bool share_counters(const struct item *item, unsigned dimension, unsigned width);

/* For a function that is not widened after all. */
void forget_shared_counters(LLVMValueRef function);

LLVMValueRef widen_leading_counter(struct widener *w, LLVMValueRef call);

#endif
