#ifndef CLARION_COMPILER_SPIRV_SIMPLIFY_H
#define CLARION_COMPILER_SPIRV_SIMPLIFY_H

#include "compiler/spirv/module.h"

/* Emits the whole module again, with only the instructions that llvm-spirv 15 translates rightly. */
void spirv_simplify(struct spirv_module *module);

#endif
