/* The two families of intrinsics.c. */
#ifndef CLARION_COMPILER_GPU_VULKAN_INTRINSICS_H
#define CLARION_COMPILER_GPU_VULKAN_INTRINSICS_H

#include "compiler/support/edit.h"

/* Names are without "llvm.". These return null for a call that they leave as it is. */
LLVMValueRef lower_integer_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, const char *name);
LLVMValueRef lower_real_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, const char *name);

/* An intrinsic of one type, with one operand or two. */
LLVMValueRef build_function(LLVMBuilderRef builder, const char *name, LLVMValueRef a, LLVMValueRef b);

/* For a scalar real. */
unsigned real_bits(LLVMTypeRef type);
LLVMValueRef build_real_bits(LLVMBuilderRef builder, LLVMValueRef real);
LLVMValueRef sign_bit_of(LLVMTypeRef type);

#endif
