/* The entry that a GPU launches: one thread, which runs one work-item or several. */
#ifndef CLARION_COMPILER_GPU_THREAD_H
#define CLARION_COMPILER_GPU_THREAD_H

#include "compiler/gpu/layout.h"

/* A function of the work-item function's type that runs all of a thread's work-items together, given the first. */
struct joined_items {
    LLVMValueRef function; /* null if a thread has only one */
    bool may_bail;
};

/* Where the work-items cannot run together, the layout is cut down to what can. */
struct joined_items join_items(const struct item *item, struct layout *layout);

enum grid_index { THREAD_IN_BLOCK, BLOCK_IN_GRID };

/* Builds the target's call that gives this i32. */
typedef LLVMValueRef index_reader(LLVMBuilderRef builder, enum grid_index index, unsigned axis);

/* Also fills in the header, but for its texts. */
LLVMValueRef build_thread(const struct item *item, const struct layout *layout, struct joined_items joined,
                          index_reader *read_index, struct gpu_kernel *header);

/* As a work-item has it, or once it is lowered for NVIDIA's GPUs. */
bool is_thread_barrier(LLVMValueRef instruction);

#endif
