/* Constant expressions, which hide a global's uses from the passes that replace it. */
#ifndef CLARION_COMPILER_CONSTANTS_H
#define CLARION_COMPILER_CONSTANTS_H

#include "compiler/support/ir.h"

/* Wherever an instruction reaches the value through a constant expression or aggregate, computes that constant with
 * instructions at the head of the function. The constants themselves stay in the value's list of users, unused. */
void expand_constants_around(LLVMValueRef value);

/* Gives each function whose instructions use the constant its own replacement, which `build` makes at its head. */
void replace_in_each_function(LLVMValueRef constant,
                              LLVMValueRef (*build)(LLVMBuilderRef builder, LLVMValueRef constant, void *context),
                              void *context);

#endif
