/* Late passes for x86 before AVX-512, which has no mask registers. */
#ifndef CLARION_COMPILER_X86_H
#define CLARION_COMPILER_X86_H

#include "abi/cpu_level.h"
#include "compiler/support/edit.h"

/* Masked stores are slow on AMD's processors, and the rest become a branch for each lane. So local memory, which is
 * padded and has one thread, is accessed whole; elsewhere a test finds when the mask can be ignored. */
void lower_masked_accesses(LLVMValueRef function, enum cpu_level level);

/* LLVM packs a vector of i1 into narrow elements between blocks, and unpacks it for each use. This passes masks as the
 * 32-bit elements that comparisons give and blends take. No instcombine may follow. */
void keep_masks_wide(LLVMValueRef function, unsigned lanes);

#endif
