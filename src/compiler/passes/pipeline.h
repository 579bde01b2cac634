/* What the targets' pipelines share. */
#ifndef CLARION_COMPILER_PIPELINE_H
#define CLARION_COMPILER_PIPELINE_H

#include "compiler/support/ir.h"

#define COMBINE "instcombine<no-verify-fixpoint>"
#define HOIST "loop-mssa(loop-instsimplify,loop-rotate,licm<allowspeculation>)"
/* What the divergence analysis needs. It must come last, since simplifycfg would undo it. */
#define SIMPLE_LOOPS "lower-switch,split-irreducible-edges,fix-irreducible,loop-simplify"
#define NORMALISE "function(" SIMPLE_LOOPS ",lcssa)"

/* As run_passes. With CLARION_CC_TRACE set, it first prints and verifies the module. */
void run_traced(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *passes);

void for_each_function(LLVMModuleRef module, void (*pass)(LLVMValueRef function));

/* Removes what clang noted about its own target, which would override the machine's. */
void forget_spir_attributes(LLVMModuleRef module);

#endif
