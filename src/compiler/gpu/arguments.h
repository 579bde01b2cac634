/* A kernel's arguments and local memory, as a GPU's thread finds them. */
#ifndef CLARION_COMPILER_GPU_ARGUMENTS_H
#define CLARION_COMPILER_GPU_ARGUMENTS_H

#include "compiler/passes/work_item.h"

enum { PARAMETER_ALIGNMENT = 16, MOST_STATIC_SHARED_BYTES = 48 << 10 };

/* Which of a block's groups the thread belongs to. */
struct share {
    LLVMValueRef group;       /* an i32, unless there is only one */
    unsigned groups, threads; /* of the block, and of each group */
};

/* Sets those of the work-item function's parameters in `values`, and adds their shared memory to the header. The
 * builder is in the entry, whose second parameter is the argument block, if the kernel has one. */
void provide_arguments(const struct item *item, LLVMBuilderRef builder, LLVMValueRef *values, struct share share,
                       struct gpu_kernel *header);

#endif
