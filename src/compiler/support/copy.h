/* An exact copy of a function, which LLVM-C lacks. */
#ifndef CLARION_COMPILER_COPY_H
#define CLARION_COMPILER_COPY_H

#include "compiler/support/edit.h"
#include "compiler/support/map.h"

/* The copy has no attributes. `copies` gets each of the parameters, blocks and instructions. */
LLVMValueRef copy_function(LLVMValueRef function, struct map *copies);

#endif
