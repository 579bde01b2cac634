/* What the files of the emitter offer each other. */
#ifndef CLARION_COMPILER_GPU_VULKAN_OPERATIONS_H
#define CLARION_COMPILER_GPU_VULKAN_OPERATIONS_H

#include "compiler/gpu/vulkan/emit/values.h"

/* Each operand is the parts of one integer, of any width. */
part_list emit_integer_operation(struct emitter *emitter, LLVMOpcode opcode, part_list a, part_list b);
part_list emit_constant_shift(struct emitter *emitter, LLVMOpcode opcode, part_list a, unsigned distance);
struct scalar emit_integer_comparison(struct emitter *emitter, LLVMIntPredicate predicate, part_list a, part_list b);
part_list emit_sign_extension(struct emitter *emitter, part_list a, part_list shape);

/* For one lane of an instruction that takes or makes reals. */
struct scalar emit_real_operation(struct emitter *emitter, LLVMValueRef instruction, struct scalar a, struct scalar b,
                                  struct scalar like);
/* Without this, a driver may reorder a sum, or fuse it with a product. */
struct scalar keep_rounding(struct emitter *emitter, LLVMValueRef instruction, struct scalar result);

/* For the instructions that only choose among parts. */
part_list emit_rearrangement(struct emitter *emitter, LLVMValueRef instruction);

part_list emit_access(struct emitter *emitter, LLVMValueRef access);
void emit_fence(struct emitter *emitter, LLVMAtomicOrdering order, SpvScope scope);
void emit_barrier(struct emitter *emitter, SpvScope scope, bool orders_global_memory);
/* The id of a word in an input variable: the variable itself, for a negative component. */
uint32_t emit_input(struct emitter *emitter, SpvBuiltIn name, int component);

part_list emit_call(struct emitter *emitter, LLVMValueRef call);

_Noreturn void refuse(LLVMValueRef instruction);

#endif
