#ifndef CLARION_COMPILER_UNWRITTEN_H
#define CLARION_COMPILER_UNWRITTEN_H

#include "compiler/support/ir.h"

/* A bit for each of the first 64 parameters that is a pointer through which the kernel certainly writes nothing,
 * whatever its qualifiers say. Needs: no recursion. */
uint64_t unwritten_arguments(LLVMValueRef kernel);
/* The same for one pointer parameter of any function. The answers are kept, so no function may change between calls. */
bool may_write_through(LLVMValueRef parameter);

#endif
