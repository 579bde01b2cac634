/* A page that one lane may read cannot fault for the others, so a load within it can do without its mask. */
#ifndef CLARION_COMPILER_PAGES_H
#define CLARION_COMPILER_PAGES_H

#include "compiler/support/edit.h"

/* Each piece of local memory has this much room on both sides, so that a masked access may touch its idle lanes. */
enum { LOCAL_PADDING = 512 };

/* LLVM knows the size of other objects, and would take a read beyond one for undefined. */
bool is_in_buffer(LLVMValueRef pointer);

LLVMValueRef build_is_in_one_page(LLVMBuilderRef builder, LLVMValueRef start, uint64_t bytes);

#endif
