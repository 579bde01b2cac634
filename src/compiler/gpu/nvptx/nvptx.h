#ifndef CLARION_COMPILER_GPU_NVPTX_H
#define CLARION_COMPILER_GPU_NVPTX_H

#include "compiler/front/front.h"

void compile_for_nvptx(struct extracted_kernel kernel, const struct variant *variant);

#endif
