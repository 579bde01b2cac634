#ifndef CLARION_COMPILER_CPU_H
#define CLARION_COMPILER_CPU_H

#include "compiler/front/front.h"

void compile_for_cpu(struct extracted_kernel kernel, const struct variant *variant);

#endif
