/* What a loop will compute in its later turns. */
#ifndef CLARION_COMPILER_FORESIGHT_H
#define CLARION_COMPILER_FORESIGHT_H

#include "compiler/analysis/cfg.h"

bool is_made_in(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value);
/* The instruction that moves a counter by the same step in each turn, or null. */
LLVMValueRef advance_of(const struct cfg *cfg, const struct loop *loop, LLVMValueRef phi);
/* Whether the value follows from such counters, by arithmetic that cannot fault. */
bool is_foreseeable(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value);
/* As an index does that only counts up. The processor follows that by itself. */
bool moves_little(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value);

#endif
