#ifndef CLARION_COMPILER_GPU_H
#define CLARION_COMPILER_GPU_H

#include "compiler/variant.h"

void compile_for_gpu(const struct variant *variant);

#endif
