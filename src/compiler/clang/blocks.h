#ifndef CLARION_COMPILER_CLANG_BLOCKS_H
#define CLARION_COMPILER_CLANG_BLOCKS_H

#include "compiler/support/ir.h"

/* Gives the blocks that clang wrote, and the builtins that take them, the form of compiler/link/blocks.h. */
void lower_blocks(LLVMModuleRef module);

#endif
