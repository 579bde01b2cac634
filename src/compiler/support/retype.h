/* Changing the types of a module's values, which LLVM-C cannot do. */
#ifndef CLARION_COMPILER_RETYPE_H
#define CLARION_COMPILER_RETYPE_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>

LLVM_C_EXTERN_C_BEGIN

/* `replace` is asked about each type that is not made of others. A variable or function whose type changes is replaced
 * by another of its name, and a cast between address spaces that have become one is removed. */
void retype_module(LLVMModuleRef module, LLVMTypeRef (*replace)(LLVMTypeRef type));

LLVM_C_EXTERN_C_END

#endif
