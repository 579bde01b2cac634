/* Chooses the private variables whose lanes are interleaved, so that an index which all lanes share is one vector
 * access. That suits any variable whose address goes nowhere but to loads and stores. Its accesses are rewritten to be
 * all of one size, and marked for analysis/divergence.h. No LLVM pass may run between this and widening. */
#ifndef CLARION_COMPILER_PRIVATE_ARRAYS_H
#define CLARION_COMPILER_PRIVATE_ARRAYS_H

#include "compiler/support/edit.h"

void interleave_private_arrays(LLVMValueRef function);

/* The alloca behind a marked access. */
LLVMValueRef interleaved_array_of(LLVMValueRef access);

#endif
