#ifndef CLARION_COMPILER_CPU_H
#define CLARION_COMPILER_CPU_H

#include "compiler/variant.h"

void compile_for_cpu(const struct variant *variant);

#endif
