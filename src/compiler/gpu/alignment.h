/* A GPU joins neighbouring accesses only where their address is known to be aligned. */
#ifndef CLARION_COMPILER_GPU_ALIGNMENT_H
#define CLARION_COMPILER_GPU_ALIGNMENT_H

#include "compiler/passes/work_item.h"

/* Whether the address is a multiple of ROUND_MULTIPLE whenever the global id in the dimension is. */
bool is_round_address(const struct item *item, unsigned dimension, LLVMValueRef pointer);

void raise_alignments(LLVMValueRef function);

#endif
