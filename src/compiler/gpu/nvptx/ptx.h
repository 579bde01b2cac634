/* The NVPTX machine, a module for it, and the file that results. */
#ifndef CLARION_COMPILER_GPU_NVPTX_PTX_H
#define CLARION_COMPILER_GPU_NVPTX_PTX_H

#include "abi/variant.h"
#include "compiler/front/front.h"

const char *gpu_name(const struct variant *variant);
LLVMTargetMachineRef create_gpu_machine(const struct variant *variant, const struct kernel_metadata *kernel);

/* The kernel's own name, unless PTX cannot take it. */
const char *entry_name(const char *kernel);

/* Gives the entry's module NVPTX's address spaces, and makes the entry a kernel. */
void retarget_to_gpu(LLVMValueRef entry, const char *name, const struct gpu_kernel *header, enum range_scale scale,
                     LLVMTargetMachineRef machine);

void write_gpu_code(LLVMModuleRef module, LLVMTargetMachineRef machine, const struct variant *variant, const char *name,
                    struct gpu_kernel header, const char *explanation);

#endif
