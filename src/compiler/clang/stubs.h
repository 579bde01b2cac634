#ifndef CLARION_COMPILER_CLANG_STUBS_H
#define CLARION_COMPILER_CLANG_STUBS_H

#include "compiler/support/ir.h"

/* Clang makes each kernel a stub that calls its body. This leaves one function, as stored programs and SPIR-V have. */
void remove_kernel_stubs(LLVMModuleRef module);

#endif
