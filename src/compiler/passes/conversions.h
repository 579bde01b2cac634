/* A real that is out of range converts to the nearest end of the range, and a NaN to 0. A type of under 32 bits takes
 * the low bits of the `int`. To LLVM such a conversion is poison, which folds to another value than hardware gives. */
#ifndef CLARION_COMPILER_CONVERSIONS_H
#define CLARION_COMPILER_CONVERSIONS_H

#include "compiler/support/edit.h"

/* For a program's own functions, before anything is folded. May be repeated. */
void saturate_conversions(LLVMValueRef function);

/* For any function, once the builtins are linked. Those keep their own values in range or discard the result, so they
 * need only be free of poison. The exception is a `convert_` function that is not meant to saturate. */
void define_conversions(LLVMValueRef function);

/* x86 has no saturating instruction. This writes out the tests, less those that the operand's range settles. */
void expand_saturating_conversions(LLVMValueRef function);

#endif
