/* The primitives of abi/primitives.h that are instructions of x86's for maths, and the library's rare paths. Until the
 * end each instruction is a call to a pure function, on scalars or on vectors of any length. */
#ifndef CLARION_COMPILER_MATHS_PRIMITIVES_H
#define CLARION_COMPILER_MATHS_PRIMITIVES_H

#include "abi/cpu_level.h"
#include "compiler/support/edit.h"

/* One of these must precede inlining. The second is for a GPU. */
void settle_maths_primitives(LLVMModuleRef module, enum cpu_level level);
void drop_maths_primitives(LLVMModuleRef module);

/* A call to one of the library's functions for unusual arguments. It stays scalar, so it is compiled once. */
bool is_rare_call(LLVMValueRef instruction);

bool is_maths_instruction(LLVMValueRef instruction);
/* What a scalar call's function is for vectors. */
LLVMValueRef wide_maths_instruction(LLVMValueRef call, unsigned lanes);
/* Tells LLVM's own vectorisers of those. No globaldce may come between. */
void offer_wide_maths_instructions(LLVMValueRef function);

void lower_maths_instructions(LLVMValueRef function, enum cpu_level level);

#endif
