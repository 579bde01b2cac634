/* The passes that suit any GPU. */
#ifndef CLARION_COMPILER_GPU_PASSES_H
#define CLARION_COMPILER_GPU_PASSES_H

#include "compiler/passes/work_item.h"

/* Answers __clarion_find_texture, and lists the textures in the header. Runs first, if the variant has any images for
 * them. The target then lowers __clarion_read_texture. */
void choose_textures(const struct item *item, struct gpu_kernel *header);

/* Where the program allows a division's usual error, says so by a flag, which the optimiser keeps. That then multiplies
 * by the reciprocal of a constant. */
void mark_inexact_divisions(LLVMValueRef function);
bool is_float_division(LLVMValueRef instruction);

/* Gives each loop one way back to its start, before LLVM has put it in normal form. */
void join_latches(LLVMValueRef function);

/* Marks the loads from memory that nothing writes during the launch. They take the read-only cache, and may move. */
void mark_unchanging_loads(const struct item *item);

/* instcombine makes `x | 1` of `(x & ~1) + 1`, which hides that two indices differ by a constant. This undoes that. */
void show_ors_as_sums(LLVMValueRef function);

/* Computes addresses that differ by a constant from one another. */
void share_address_bases(LLVMValueRef function);

/* Turns large memcpys and memsets into loops over the widest unit that their alignment allows. */
void widen_large_copies(LLVMValueRef function);

/* Asks that loops be unrolled whole where that would move a private array into registers. */
void unroll_around_arrays(LLVMValueRef function);

/* Where LLVM's own choice would be poor. Short loops that load are unrolled further if the launch has too few threads
 * to hide the latency. */
void choose_unrolling(LLVMValueRef function, enum range_scale scale);

/* For those that LLVM then could not unroll. The function must be in normal form. */
void load_rounds_ahead(LLVMValueRef function, enum range_scale scale);

/* Makes a loop with barriers load for its next round before it works on this one. It needs normal form too, and
 * returns whether it changed any. A pinned load does not count as unchanging, so it cannot sink past the barrier. */
bool load_tiles_ahead(LLVMValueRef function, bool pins_loads);

#endif
