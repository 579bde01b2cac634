/* The variables and pointers through which a shader reaches its memories. */
#ifndef CLARION_COMPILER_GPU_VULKAN_VARIABLES_H
#define CLARION_COMPILER_GPU_VULKAN_VARIABLES_H

#include "compiler/gpu/vulkan/emit/values.h"

/* What one access moves: a scalar, or a vector of words. */
struct unit {
    uint32_t type;
    unsigned bytes;
};

struct unit unit_of_type(struct emitter *emitter, LLVMTypeRef type);

/* The id of a pointer to the unit at a lowered address. */
uint32_t emit_pointer(struct emitter *emitter, LLVMValueRef address, struct unit unit, bool never_changes);

struct texture_ids {
    uint32_t id, image_type;
};

/* Loads the image and sampler of a binding. */
struct texture_ids emit_texture(struct emitter *emitter, unsigned binding, unsigned dimensions);

#endif
