/* SPIR is LLVM's bitcode for spir64: as clang 3.2 wrote it, or as any later one does. */
#ifndef CLARION_COMPILER_SPIR_H
#define CLARION_COMPILER_SPIR_H

#include "compiler/support/ir.h"

/* Gives it the form that our own clang would have. */
LLVMModuleRef read_spir(struct bytes bitcode);

/* The symbol that a builtin has today, from the one in SPIR 1.2. Null if that cannot be read. */
const char *modern_symbol(const char *symbol);

#endif
