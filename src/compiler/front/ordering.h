/* The order of memory accesses that kernels take for granted. */
#ifndef CLARION_COMPILER_ORDERING_H
#define CLARION_COMPILER_ORDERING_H

#include "compiler/support/ir.h"

/* OpenCL 1.x's atomic functions promise no order, and its fences little, but on x86 they keep all accesses in theirs.
 * This gives the same to a processor that reorders more. Needs: the builtins linked, and not yet inlined. */
void order_as_on_x86(LLVMModuleRef module);

#endif
