#ifndef CLARION_COMPILER_PASS_RUNNER_H
#define CLARION_COMPILER_PASS_RUNNER_H

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

LLVM_C_EXTERN_C_BEGIN

/* As LLVMRunPasses, with one more function pass, split-irreducible-edges, which must precede fix-irreducible. In LLVM
 * 22 that loses a phi's value when a conditional branch has both its edges to entries of one cycle. */
LLVMErrorRef run_pipeline(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline);

LLVM_C_EXTERN_C_END

#endif
