#ifndef CLARION_COMPILER_GPU_H
#define CLARION_COMPILER_GPU_H

#include "compiler/front/front.h"

void compile_for_gpu(struct extracted_kernel kernel, const struct variant *variant);

#endif
