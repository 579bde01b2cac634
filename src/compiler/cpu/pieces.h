/* Many of LLVM's passes take time quadratic in a function's size, so a huge function is cut into pieces that it calls
 * one after another. A value that crosses a cut goes through memory, as a spill would. */
#ifndef CLARION_COMPILER_PIECES_H
#define CLARION_COMPILER_PIECES_H

#include "compiler/support/edit.h"

/* No loop of up to `largest_whole` instructions is cut.
 * Needs: what build_cfg needs, no unreachable block, and every alloca in the first. */
void cut_into_pieces(LLVMValueRef function, unsigned largest_whole);

#endif
