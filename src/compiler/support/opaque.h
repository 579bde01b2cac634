/* Images, samplers and events as plain integers, in programs and in the builtin library alike. */
#ifndef CLARION_COMPILER_OPAQUE_H
#define CLARION_COMPILER_OPAQUE_H

#include "compiler/support/ir.h"

/* Turns every target("spirv.*") type into i64, and every sampler initialiser into its bits. */
void replace_opaque_types(LLVMModuleRef module);

#endif
