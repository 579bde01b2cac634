/* A kernel on its way to Vulkan's SPIR-V. docs/contributors/vulkan.md tells how it gets there. */
#ifndef CLARION_COMPILER_GPU_VULKAN_SHADER_H
#define CLARION_COMPILER_GPU_VULKAN_SHADER_H

#include "abi/variant.h"
#include "compiler/support/edit.h"
#include "compiler/support/map.h"

typedef ARRAY(uint32_t) word_list;

/* Vulkan has pointers only to global memory. In these spaces a pointer is the index of an element in an array. */
enum { SPACE_PUSHED = 32, SPACE_SHARED, SPACE_FIRST_ARRAY };

struct shader {
    const struct variant *variant;
    LLVMModuleRef module;
    LLVMValueRef function;
    struct vulkan_kernel header;

    ARRAY(uint8_t) tables;
    word_list relocations;
    word_list array_words; /* the length of each private array */
    bool has_dynamic_local_memory;
    struct map constructs; /* see structure.h */
};

static inline bool has_trait(const struct shader *shader, uint32_t traits)
{
    return (shader->variant->vulkan.bits & traits) == traits;
}

static inline bool never_changes(LLVMValueRef access)
{
    return get_metadata(access, "invariant.load") && !LLVMGetVolatile(access);
}

#endif
