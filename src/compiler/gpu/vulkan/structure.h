/* Turns any control flow into nested selections and loops, and copies no code. */
#ifndef CLARION_COMPILER_GPU_VULKAN_STRUCTURE_H
#define CLARION_COMPILER_GPU_VULKAN_STRUCTURE_H

#include "compiler/gpu/vulkan/shader.h"

/* What a block heads. The shader's `constructs` finds it by that block. */
struct construct {
    LLVMBasicBlockRef merge;
    LLVMBasicBlockRef latch; /* null for a selection */
};

/* Each block then follows those that dominate it. No later pass may change the blocks. */
void structure_control_flow(struct shader *shader);

#endif
