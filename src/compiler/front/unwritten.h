#ifndef CLARION_COMPILER_UNWRITTEN_H
#define CLARION_COMPILER_UNWRITTEN_H

#include "compiler/support/ir.h"
#include "compiler/support/map.h"

/* The answers so far. Start with {0}, and again once any function has changed. */
struct known_writes {
    struct map followed, written;
};

/* A bit for each of the first 64 parameters that is a pointer through which the kernel certainly writes nothing,
 * whatever its qualifiers say. Needs: no recursion. */
uint64_t unwritten_arguments(struct known_writes *known, LLVMValueRef kernel);
/* The same for one pointer parameter of any function. */
bool may_write_through(struct known_writes *known, LLVMValueRef parameter);

#endif
