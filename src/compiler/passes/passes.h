/* The passes that need no more interface than a call. */
#ifndef CLARION_COMPILER_PASSES_H
#define CLARION_COMPILER_PASSES_H

#include "abi/cpu_level.h"
#include "compiler/support/edit.h"

/* A kernel may get any value from x / 0 or INT_MIN / -1, but x86 would kill the application. Runs before the optimiser,
 * which assumes that neither happens. */
void guard_division(LLVMValueRef function);

/* Kernels cast pointers at any offset, and buffers use the host's memory wherever it lies. x86 would kill the
 * application at an aligned move. Runs before the optimiser, which may then find alignments that are true. */
void forget_alignments(LLVMValueRef function);
/* Likewise for parameters, or a kernel's own test of its pointer's low bits would be folded away. */
void forget_alignment_of_buffers(LLVMValueRef function);

/* Makes each multiply-add fused or not, by the level alone. LLVM would decide by what it knows of the operands, and so
 * round differently in two variants of a kernel. */
void settle_multiply_adds(LLVMModuleRef module, enum cpu_level level);

/* Inlines into `root` all that `must_inline` holds for, and its callers, and other calls within a budget. No call that
 * remains has a `byval` argument. */
void inline_calls(LLVMValueRef root, bool (*must_inline)(LLVMValueRef function));

/* See each one's file. Both run after the first instcombine and before loops are rotated. The first returns whether it
 * changed anything; the second needs what build_cfg needs, which the third may spare. */
bool find_float_atomics(LLVMModuleRef module);
void unclip_loops(LLVMValueRef item_function);
bool may_have_clipped_loops(LLVMValueRef function);

/* See stages.c. The first needs what build_cfg needs, and rotated loops, which the second may spare. */
bool mark_stages(LLVMValueRef item_function);
bool has_shifting_counter(LLVMValueRef function);

/* See shares.c. The machine may be null. */
void unroll_shares(LLVMValueRef item_function, LLVMTargetMachineRef machine);

/* See small_arrays.c. Returns whether it changed anything, which leaves work for adce and sroa. */
bool select_from_small_arrays(LLVMValueRef function);

/* See small_choices.c. It takes the innermost branch of each nest, and returns whether there was one. */
bool flatten_small_choices(LLVMValueRef function);

/* See common_stores.c and invariant_choices.c. Both need and leave normal form. The machine may be null. */
void merge_stores_of_arms(LLVMValueRef function, LLVMTargetMachineRef machine);
void hoist_invariant_choices(LLVMValueRef function, LLVMTargetMachineRef machine);

/* Answers the queries about a group of one work-item from those about the range, so that such groups can share a
 * packet. */
void forget_groups_of_one(LLVMValueRef function);

/* A volatile private integer that is written once only tells a GPU's compiler not to keep it in a register. Here it
 * would hide the patterns of the addresses that are made from it. */
void ignore_volatile_constants(LLVMValueRef function);

/* LLVM's strength reduction tries the subsets of a sum's terms, which takes it seconds on the rounds of a hash. This
 * hides all but the last few terms from it. No instcombine may follow. */
void break_long_sums(LLVMValueRef function);

/* Turns memcpy and memset into loads and stores, which can be widened. */
void expand_memory_intrinsics(LLVMValueRef function);
bool is_memory_intrinsic(LLVMValueRef instruction);
void expand_memory_intrinsic(LLVMValueRef call);

/* Accesses vectors of bytes and shorts as 32-bit words, so that shifts take them apart, not shuffles. Runs after the
 * last instcombine, which would undo it. */
void access_narrow_vectors_as_words(LLVMValueRef function);

/* One thread runs a group, so local memory needs no atomic instructions. Runs once the work-items' order is fixed. */
void make_local_atomics_plain(LLVMValueRef function);
/* What an atomicrmw makes of the value that it finds. */
LLVMValueRef build_updated_value(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old);

#endif
