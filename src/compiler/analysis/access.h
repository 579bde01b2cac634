/* Facts about addresses, and about the instructions that use them. */
#ifndef CLARION_COMPILER_ACCESS_H
#define CLARION_COMPILER_ACCESS_H

#include "compiler/support/edit.h"

struct offset_term {
    LLVMValueRef index;
    uint64_t scale;
};

/* What a getelementptr adds to its pointer, in bytes. */
struct offset {
    uint64_t constant;
    ARRAY(struct offset_term) terms;
};

struct offset offset_of(LLVMValueRef getelementptr);
/* It may be a constant too. */
struct offset offset_in(LLVMModuleRef module, LLVMValueRef getelementptr);

/* The pointer of a load, store or atomic operation; null for any other instruction. */
LLVMValueRef address_of(LLVMValueRef instruction);
/* Which operand of such an access that is. */
unsigned address_operand(LLVMValueRef access);
LLVMTypeRef accessed_type(LLVMValueRef access);
uint64_t accessed_bytes(LLVMValueRef access);
bool is_atomic(LLVMValueRef instruction);

/* Looks through offsets and casts. */
LLVMValueRef origin_of(LLVMValueRef pointer);
enum address_space space_reached_by(LLVMValueRef pointer);

/* A call that only informs the optimiser, such as the start of a variable's lifetime. */
bool is_hint(LLVMValueRef instruction);
/* Arithmetic that cannot fault, whatever its operands. */
bool can_run_anywhere(LLVMValueRef instruction);
/* Whether running the instruction twice could be told from running it once, outside the function's own variables. */
bool has_side_effects(LLVMValueRef instruction);

#endif
