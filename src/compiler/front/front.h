/* From a linked program to one self-contained kernel, whatever the target. */
#ifndef CLARION_COMPILER_FRONT_H
#define CLARION_COMPILER_FRONT_H

#include "abi/metadata.h"
#include "abi/variant.h"
#include "compiler/support/ir.h"

struct extracted_kernel {
    const char *name;
    LLVMModuleRef module;
    LLVMValueRef function;
    struct kernel_metadata metadata;     /* its offsets mean nothing here */
    struct argument_metadata *arguments; /* likewise */
};

/* Reads a program and leaves, still for spir64, only what one kernel needs:
 *  - every function and variable is internal, but for the kernel, and all use the C calling convention;
 *  - the builtins are linked, not inlined; only LLVM's intrinsics and abi/primitives.h remain undefined;
 *  - images, samplers and events are i64, and no target extension type remains;
 *  - program-scope variables and printf have become accesses through their primitives;
 *  - local variables are still globals in SPACE_LOCAL, and instructions alone use them. */
struct extracted_kernel extract_kernel(struct bytes program, const char *name, const struct variant *variant);

#endif
