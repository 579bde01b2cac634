#ifndef CLARION_COMPILER_GPU_VULKAN_H
#define CLARION_COMPILER_GPU_VULKAN_H

#include "compiler/front/front.h"

void compile_for_vulkan(struct extracted_kernel kernel, const struct variant *variant);

#endif
