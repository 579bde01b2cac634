/* Images, samplers and events as plain integers, in programs and in the builtin library alike. */
#ifndef CLARION_COMPILER_OPAQUE_H
#define CLARION_COMPILER_OPAQUE_H

#include "compiler/support/ir.h"

/* Turns every target("spirv.*") type into i64, and every sampler initialiser into its bits.
 * Returns the module to use from now on: one that has such types is disposed of. */
LLVMModuleRef replace_opaque_types(LLVMModuleRef module);

#endif
