/* Which of a kernel's integer arguments are worth compiling in as constants. */
#ifndef CLARION_COMPILER_SHAPING_INTEGERS_H
#define CLARION_COMPILER_SHAPING_INTEGERS_H

#include "abi/metadata.h"
#include "compiler/support/ir.h"
#include "compiler/support/map.h"

/* Sets shaping_integers and instruction_count. A wrong guess costs time, and changes no result.
 * The kernels of one module share `summaries`, which starts empty. */
void find_shaping_integers(struct map *summaries, LLVMValueRef kernel, const struct argument_metadata *arguments,
                           struct kernel_metadata *metadata);

#endif
