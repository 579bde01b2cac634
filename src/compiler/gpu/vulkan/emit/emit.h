/* Writes a shader's function as SPIR-V for Vulkan. By then it calls no other, its control flow is structured, and each
 * access is of one unit that its memory has: see ../passes.h. */
#ifndef CLARION_COMPILER_GPU_VULKAN_EMIT_H
#define CLARION_COMPILER_GPU_VULKAN_EMIT_H

#include "compiler/gpu/vulkan/shader.h"

word_list emit_spirv(const struct shader *shader);

#endif
