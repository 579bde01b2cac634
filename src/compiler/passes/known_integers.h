/* The integers among a kernel's arguments, which a variant may have as constants. */
#ifndef CLARION_COMPILER_KNOWN_INTEGERS_H
#define CLARION_COMPILER_KNOWN_INTEGERS_H

#include "compiler/passes/work_item.h"

/* What to pass to the kernel: the item's parameter, or a copy of it with the values that the variant knows. */
LLVMValueRef pass_value_argument(const struct item *item, LLVMBuilderRef builder, unsigned argument);

/* With constants, LLVM can tell more signs, on the assumption that nothing overflows. A kernel that got by with an
 * overflow, as in a hash, must not change its results once it is specialised. Runs before the first instcombine. */
void tolerate_overflow(const struct item *item);

#endif
