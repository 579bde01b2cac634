/* Accesses to one memory, in the units that it has. Each builds before the instruction that is its anchor. */
#ifndef CLARION_COMPILER_GPU_VULKAN_ACCESSES_H
#define CLARION_COMPILER_GPU_VULKAN_ACCESSES_H

#include "compiler/gpu/vulkan/places.h"

struct access {
    struct places *places;
    LLVMValueRef original, anchor;
};

LLVMValueRef build_load(const struct access *access, struct place place, LLVMTypeRef type);
void build_store(const struct access *access, struct place place, LLVMValueRef value);

/* Null for a store. */
LLVMValueRef build_atomic(const struct access *access, struct place place);
/* For part of a word that other work-items may be writing to. */
void build_shared_store(const struct access *access, struct place place, LLVMValueRef bits);

/* Between a scalar or vector and an integer of its size in memory. */
LLVMValueRef build_bits(const struct access *access, LLVMValueRef value);
LLVMValueRef build_from_bits(const struct access *access, LLVMValueRef bits, LLVMTypeRef type);

/* These take an integer from a wider one, and put it back. The position is an i32. */
LLVMValueRef build_field(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef position, LLVMTypeRef type);
LLVMValueRef build_with_field(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef position, LLVMValueRef field);

#endif
