/* Prefetches for the wide accesses that a processor does not follow by itself. AMD's ignore masked loads, and none
 * follows the rows of a tile, or a loop that strides by the size of the range.
 *
 * The widener only marks the accesses. They get their prefetches once LLVM has moved and merged them. */
#ifndef CLARION_COMPILER_PREFETCH_H
#define CLARION_COMPILER_PREFETCH_H

#include "compiler/support/edit.h"

struct widener;

/* For what an access has just become: the instructions of the builder's block after `last`, if that is there. */
void mark_for_prefetch(struct widener *w, LLVMValueRef access, LLVMValueRef last);

/* Leaves variables for mem2reg to promote. */
void add_prefetches(LLVMValueRef function);

#endif
