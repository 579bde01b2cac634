#ifndef CLARION_COMPILER_OUTLINE_H
#define CLARION_COMPILER_OUTLINE_H

#include "compiler/support/edit.h"

/* Moves a branch, and the code around it up to where its paths meet again, into a function that is to be inlined later.
 * False, with nothing changed, if that code would hold a barrier or a return. Needs: what build_cfg needs. */
bool outline_branch(LLVMValueRef branch);

#endif
