/* A block that is enqueued becomes a hidden kernel, whose arguments are what it captures and then its local memory. So
 * it is compiled and checked like any other. */
#ifndef CLARION_COMPILER_BLOCKS_H
#define CLARION_COMPILER_BLOCKS_H

#include "abi/enqueue.h"
#include "compiler/support/ir.h"

struct block_literal {
    LLVMValueRef variable; /* clang's, or null */
    LLVMTypeRef type;      /* a structure, in which images and samplers have their target extension types */
    unsigned alignment, first_capture;
};

/* The function takes the literal's address, and then pointers to local memory. Returns what stands for the block in the
 * two calls below. */
LLVMValueRef add_block_kernel(LLVMValueRef function, struct block_literal literal);

/* All but the queue, the range and the block may be null. */
struct enqueue_operands {
    LLVMValueRef queue, range, wait_count, wait_list, event, block, captures, local_sizes;
};

LLVMValueRef build_enqueue(LLVMBuilderRef builder, struct enqueue_operands operands);
LLVMValueRef build_block_query(LLVMBuilderRef builder, enum block_query query, LLVMValueRef block, LLVMValueRef range);

/* Numbers the hidden kernels in their order in the module. Needs: unreachable code removed. */
void number_blocks(LLVMModuleRef module);

/* The kernel's annotation of this name has each captured argument's offset in the literal. */
#define CAPTURE_OFFSETS "clarion.captures"
bool is_block_kernel(LLVMValueRef function);

#endif
