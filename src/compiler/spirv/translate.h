/* From SPIR-V to the bitcode that clang gives for spir64, with images, samplers and events already integers. */
#ifndef CLARION_COMPILER_SPIRV_TRANSLATE_H
#define CLARION_COMPILER_SPIRV_TRANSLATE_H

#include "compiler/support/ir.h"

/* Takes a module in this machine's byte order. Ends the process, with the cause, if it is damaged or unsupported. */
LLVMModuleRef spirv_translate(const void *bytes, size_t size);

#endif
