/* The driver may compile a hot kernel again, and swap the code between launches. The results must stay the same. */
#ifndef CLARION_COMPILER_LEEWAY_H
#define CLARION_COMPILER_LEEWAY_H

#include "compiler/vectorize/plan.h"

/* Makes each multiply-add fused or not by its type and the level alone. LLVM would go by which operands are constant.
 */
void settle_multiply_adds(LLVMModuleRef module, enum cpu_level level);

/* Whether build options let LLVM change results. Ask before it does. */
bool may_round_freely(LLVMModuleRef module);

/* Call it before the item function is widened. */
struct leeway find_leeway(const struct item *item, const struct plan *plan, bool rounds_freely);

#endif
