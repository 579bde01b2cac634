/* Constants, taken apart and reduced to numbers. */
#ifndef CLARION_COMPILER_GPU_VULKAN_CONSTANTS_H
#define CLARION_COMPILER_GPU_VULKAN_CONSTANTS_H

#include "compiler/support/edit.h"

/* Of a vector, an array or a structure. Any other type has no members. */
unsigned member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);
uint64_t member_offset(LLVMModuleRef module, LLVMTypeRef type, unsigned index);
LLVMValueRef member_of(LLVMValueRef constant, unsigned index);

LLVMValueRef bits_of_integer(LLVMValueRef constant, unsigned first, unsigned count);

struct evaluated {
    LLVMValueRef base; /* a global variable to whose address the number is added, or null */
    uint64_t number;
};

/* For a scalar of up to 64 bits. What is undefined is zero. */
struct evaluated evaluate(LLVMModuleRef module, LLVMValueRef constant);

/* Leaves no constant expression in the function. */
void unfold_expressions(LLVMValueRef function);

#endif
