#ifndef CLARION_COMPILER_UNWRITTEN_H
#define CLARION_COMPILER_UNWRITTEN_H

#include "compiler/support/ir.h"

/* A bit for each of the first 64 parameters that is a pointer through which the kernel certainly writes nothing,
 * whatever its qualifiers say. Needs: no recursion. */
uint64_t unwritten_arguments(LLVMValueRef kernel);

#endif
