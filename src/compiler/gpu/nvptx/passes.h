/* The passes that only NVIDIA's GPUs need. */
#ifndef CLARION_COMPILER_GPU_NVPTX_PASSES_H
#define CLARION_COMPILER_GPU_NVPTX_PASSES_H

#include "compiler/gpu/thread.h"

/* Before the work-item function is built: answers the primitives that it would answer as a CPU does, and aligns the
 * accesses to pixels, since no image on a GPU lies in the application's memory. */
void settle_machine_facts(LLVMModuleRef module);

/* The first lets a thread take more of a group's work-items, if one warp can then run them all or they share their
 * loads, and comes before join_items. The second puts several small groups into a block. */
void thin_out_group(const struct item *item, struct layout *layout);
void pack_groups(const struct item *item, struct layout *layout);

/* Calls the intrinsic llvm.nvvm.NAME. */
LLVMValueRef build_nvvm(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count);

/* For build_thread. */
LLVMValueRef read_special_register(LLVMBuilderRef builder, enum grid_index index, unsigned axis);

/* Code that clobbers no memory counts as pure. */
LLVMValueRef build_assembly(LLVMBuilderRef builder, const char *text, const char *constraints, LLVMTypeRef type,
                            LLVMValueRef *arguments);
/* Undoes source_generalise_assembly, of toolchain/source.h. */
void restore_register_classes(LLVMValueRef function);

/* A null pointer stays null through a cast, where the GPU would make it the start of local memory. Runs after inlining,
 * and before LLVM can join casts. */
void keep_null_pointers(LLVMModuleRef module);

/* LLVM joins two casts into one between local and global memory, which its code generator then refuses. */
void cast_through_generic(LLVMModuleRef module);

/* Turns barriers, shuffles and ballots into NVIDIA's intrinsics. The work-item function must be in normal form. */
void lower_warp_primitives(const struct item *item);
/* These two run once all is inlined into the entry. */
void lower_barriers(LLVMValueRef entry, const struct layout *layout);
void lower_textures(const struct item *item, LLVMValueRef entry, const struct gpu_kernel *header);

/* Moves private arrays that are left in memory to shared memory, where a warp's different indices cost no more than
 * equal ones. Runs after the optimiser, and returns whether it moved any. */
bool share_private_arrays(const struct item *item, LLVMValueRef entry, const struct gpu_kernel *header);

/* Makes loops ask the cache for what they will load some rounds later. The function must be in normal form. */
void prefetch_in_loops(LLVMValueRef entry, enum range_scale scale);

/* These need normal form, and no instcombine may follow the first. */
void compare_advanced_counters(LLVMValueRef entry);
void limit_strength_reduction(LLVMValueRef entry);

/* Puts fences of the narrowest scope that will do around each atomic operation, in place of its ordering. */
void lower_atomics(LLVMValueRef function);

/* Uses the GPU's own division where mark_inexact_divisions allows. It runs late, since it hides the division from LLVM,
 * and needs normal form. */
void lower_divisions(LLVMValueRef function);

/* The GPU's conversions to integers saturate, which the code generator does not know. No instcombine may follow. */
void lower_conversions(LLVMValueRef function);

void lower_differences(LLVMValueRef function);
void simplify_roots(LLVMValueRef function);

/* See constant_data.c. */
void pad_constant_data(LLVMModuleRef module);

/* Runs last. The second takes the PTX, and returns it mended. */
void work_around_back_end(LLVMValueRef function);
const char *work_around_assembler(const char *ptx);

#endif
