/* Chooses the private variables whose lanes are interleaved, so that an index which all lanes share is one vector
 * access. That suits any variable whose address goes nowhere but to loads, stores and calls. Its accesses are rewritten
 * to be all of one size, and marked for analysis/divergence.h. No LLVM pass may run between this and widening. */
#ifndef CLARION_COMPILER_PRIVATE_ARRAYS_H
#define CLARION_COMPILER_PRIVATE_ARRAYS_H

#include "compiler/support/edit.h"
#include "compiler/support/map.h"

/* Variables that share a pointer, through a phi, a select or a parameter. They must be laid out alike. */
struct family {
    struct map pointers;
    value_list variables, calls, accesses;
};

/* False if their layout cannot change, as when an address escapes. */
bool find_family(LLVMValueRef alloca, struct family *family);

void interleave_private_arrays(LLVMValueRef function);

/* An access finds its place by multiplying its offset by the width, so it must know where its variable starts. Where it
 * cannot, the variable's address is folded: it is divided by the width, and accesses multiply the whole pointer. */
bool has_folded_address(LLVMValueRef alloca);

/* The alloca behind a marked access, or null if the address is folded. */
LLVMValueRef interleaved_array_of(LLVMValueRef access);

#endif
