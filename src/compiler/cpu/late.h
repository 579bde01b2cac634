/* Late passes that suit the code to an instruction set. The first three are for those with no mask registers. */
#ifndef CLARION_COMPILER_LATE_H
#define CLARION_COMPILER_LATE_H

#include "abi/cpu_level.h"
#include "compiler/support/edit.h"

/* Masked stores are slow on AMD's processors, and the rest become a branch for each lane. So local memory, which is
 * padded and has one thread, is accessed whole; elsewhere a test finds when the mask can be ignored. */
void lower_masked_accesses(LLVMValueRef function, enum cpu_level level);

/* LLVM's back end would turn a load, a blend and a store back into a masked store, which is slow there, and which
 * a later load must wait for. */
void keep_blends_in_registers(LLVMValueRef function);

/* LLVM packs a vector of i1 into narrow elements between blocks, and unpacks it for each use. This passes masks as the
 * 32-bit elements that comparisons give and blends take. No instcombine may follow. */
void keep_masks_wide(LLVMValueRef function, unsigned lanes);

/* On x86 a load is cheaper than taking a lane from a register, and extends it for nothing. So a vector of indices is
 * stored whole, and read lane by lane. */
void read_lanes_from_memory(LLVMValueRef function);

/* A load can fill a register with one element, where a shuffle would need a unit that is scarce. */
void repeat_elements_from_memory(LLVMValueRef function);

/* On x86, LLVM would take a vector of halves apart to round it, or for its roots. No instcombine may follow. */
void compute_halves_as_floats(LLVMValueRef function);

/* On x86, LLVM finds where the rows of an interleaved store start from the first elements of its mask, even if those
 * are left open, and then stores the wrong elements. This runs last. */
void define_stored_shuffles(LLVMValueRef function);

/* For AVX-512, any function of the bits of three vectors is one vpternlog. This leaves dead code. */
void fuse_bitwise_logic(LLVMValueRef function);

/* A relaxed minimum, maximum, `and` or `or` soon stops changing its word. This reads the word first, so that cores can
 * share its line. Returns whether there are any. Before widening it takes only those whose result is unused, and gives
 * them a plain read, which all lanes can make at once. */
bool skip_idle_atomics(LLVMValueRef function, bool is_to_be_widened);

/* For AVX-512, LLVM cuts a wide access into cache lines in no particular order, and the prefetcher then fails to follow
 * the stream. This cuts those of global memory in ascending order. */
void order_streams(LLVMValueRef function);

/* For NEON, LLVM converts a vector of longs to floats by way of doubles, and so rounds twice. This makes the first
 * step exact. */
void round_longs_once(LLVMValueRef function);

/* With AVX2, LLVM converts a vector of unsigned longs to reals one by one. No instcombine may follow. */
void convert_longs_together(LLVMValueRef function);

#endif
