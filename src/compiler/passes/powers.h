/* `pow` and `pown` with a small exponent that the source gives, whole or half, become products and a root. */
#ifndef CLARION_COMPILER_POWERS_H
#define CLARION_COMPILER_POWERS_H

#include "compiler/support/edit.h"

/* Before any argument becomes a constant, so that all variants agree. The first takes only positive whole exponents.
 * The rest need division and roots that are correctly rounded, to stay within OpenCL's 16 ulp. */
void expand_whole_powers(LLVMValueRef function);
void expand_small_powers(LLVMValueRef function);

#endif
