/* Reshaping functions: what LLVM's C++ interface has and LLVM-C lacks. */
#ifndef CLARION_COMPILER_EDIT_H
#define CLARION_COMPILER_EDIT_H

#include "compiler/support/ir.h"

LLVMModuleRef module_of(LLVMValueRef instruction);
bool is_integer_division(LLVMValueRef instruction);
bool is_bitwise_logic(LLVMValueRef value);
/* A scalar is its own element. */
LLVMTypeRef element_type(LLVMTypeRef type);
bool is_real_type(LLVMTypeRef type);
unsigned count_instructions(LLVMValueRef function);
unsigned count_instructions_in(LLVMBasicBlockRef block);
block_list predecessors_of(LLVMBasicBlockRef block);
LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef from);

LLVMBuilderRef builder_before(LLVMValueRef instruction);
/* After the block's phis, if the instruction is one. */
void position_after(LLVMBuilderRef builder, LLVMValueRef instruction);
LLVMBasicBlockRef append_block(LLVMBuilderRef builder, const char *name);
/* Appends an instruction that is in another block. */
void move_instruction(LLVMBuilderRef builder, LLVMValueRef instruction);

/* Moves the entry block's allocas to its head, and returns the instruction after them. */
LLVMValueRef gather_variables(LLVMValueRef function);

/* Moves all that precedes the instruction to a new block, which takes over the incoming edges. The new block has no
 * terminator, and the builder is left at its end. */
LLVMBasicBlockRef split_before(LLVMBuilderRef builder, LLVMValueRef instruction);

void build_likely_branch(LLVMBuilderRef builder, LLVMValueRef condition, LLVMBasicBlockRef usual,
                         LLVMBasicBlockRef rare);
/* Whether the only way into the block is one that __builtin_expect marks as rare. */
bool is_unexpected(LLVMBasicBlockRef block);
LLVMValueRef build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned length);

/* The distance as OpenCL C takes it, since too long a shift is poison in LLVM. */
LLVMValueRef build_shift_distance(LLVMBuilderRef builder, LLVMValueRef distance);
LLVMValueRef build_slice(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first, unsigned length);
/* The vectors have one length, and are overwritten. The result is padded as if their number were a power of two. */
LLVMValueRef build_concatenation(LLVMBuilderRef builder, LLVMValueRef *vectors, unsigned count);
/* The value must not be 0. */
LLVMValueRef build_trailing_zeros(LLVMBuilderRef builder, LLVMValueRef value);
LLVMValueRef build_minimum(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_aligned_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef build_aligned_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment);
/* With a vector of pointers, these gather and scatter. */
LLVMValueRef build_masked_load(LLVMBuilderRef builder, LLVMValueRef pointer, unsigned alignment, LLVMValueRef mask,
                               LLVMValueRef otherwise);
LLVMValueRef build_masked_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment,
                                LLVMValueRef mask);

/* Costs no instruction, but LLVM must have computed the value by here, and assumes that what it points to changes. */
void build_opaque_use(LLVMBuilderRef builder, LLVMValueRef value);

/* Counts from `start` while below `end`, unsigned, and runs at least once. */
struct counted_loop {
    LLVMBasicBlockRef header;
    LLVMValueRef counter, end;
    uint64_t step;
};

struct counted_loop begin_loop(LLVMBuilderRef builder, LLVMValueRef start, LLVMValueRef end, uint64_t step);
/* Returns the branch back. */
LLVMValueRef end_loop(LLVMBuilderRef builder, struct counted_loop loop);
bool has_loop_property(LLVMValueRef back_branch, const char *prefix);
/* Replaces any others. The value may be null. */
void set_loop_property(LLVMValueRef back_branch, const char *name, LLVMValueRef value);
void forbid_unrolling(LLVMValueRef back_branch);

/* The next always-inline pass inlines the function everywhere, and deletes it, unless it is kept for a debugger. */
void prepare_for_inlining(LLVMValueRef function);
/* Replaces each call to the function of that name by an i32. */
void answer_with_constant(LLVMModuleRef module, const char *primitive, unsigned value);
/* Null if the instruction has none of that kind. */
LLVMValueRef get_metadata(LLVMValueRef instruction, const char *kind);
void set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node);
/* The node of that kind on a function or global variable, or null. */
LLVMValueRef global_metadata(LLVMValueRef global, const char *kind);
/* For a global variable that is about to go: an unused pointer that takes over its debug information. Null if it has
 * none. */
LLVMValueRef add_stand_in(LLVMValueRef global);
/* Returns `to`. */
LLVMValueRef copy_fast_math(LLVMValueRef from, LLVMValueRef to);

#endif
