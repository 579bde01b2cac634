#include "compiler/analysis/foresight.h"

#include "compiler/analysis/access.h"

#include <stdlib.h>

enum { MOST_DEPTH = 12, SMALL_STEP = 8 };

bool is_made_in(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value)
{
    const struct block *block = LLVMIsAInstruction(value) ? block_holding(cfg, value) : NULL;
    return block && loop_contains(loop, block);
}

LLVMValueRef advance_of(const struct cfg *cfg, const struct loop *loop, LLVMValueRef phi)
{
    if (LLVMGetInstructionParent(phi) != loop->header->ref || LLVMCountIncoming(phi) != 2)
        return NULL;
    LLVMValueRef next = LLVMGetIncomingValue(phi, is_made_in(cfg, loop, LLVMGetIncomingValue(phi, 1)));
    if (!is_made_in(cfg, loop, next) || operand_count(next) != 2 ||
        (LLVMGetInstructionOpcode(next) != LLVMAdd && !LLVMIsAGetElementPtrInst(next)))
        return NULL;
    unsigned own = LLVMGetOperand(next, 1) == phi;
    return LLVMGetOperand(next, own) == phi && !is_made_in(cfg, loop, LLVMGetOperand(next, !own)) ? next : NULL;
}

static bool follows_from_counters(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value, unsigned depth)
{
    if (!is_made_in(cfg, loop, value))
        return true;
    if (LLVMIsAPHINode(value))
        return advance_of(cfg, loop, value);
    bool is_arithmetic = can_run_anywhere(value) || LLVMIsAGetElementPtrInst(value) || LLVMIsAFreezeInst(value);
    for (unsigned i = 0; is_arithmetic && i < operand_count(value); i++)
        is_arithmetic = depth < MOST_DEPTH && follows_from_counters(cfg, loop, LLVMGetOperand(value, i), depth + 1);
    return is_arithmetic;
}

bool is_foreseeable(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value)
{
    return follows_from_counters(cfg, loop, value, 0);
}

bool moves_little(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value)
{
    if (!is_made_in(cfg, loop, value))
        return true;
    if (LLVMIsAPHINode(value)) {
        LLVMValueRef advance = advance_of(cfg, loop, value);
        LLVMValueRef step = advance ? LLVMIsAConstantInt(LLVMGetOperand(advance, 1)) : NULL;
        return step && LLVMGetIntTypeWidth(LLVMTypeOf(step)) <= 64 &&
               llabs(LLVMConstIntGetSExtValue(step)) <= SMALL_STEP;
    }
    bool only_adds = LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value) ||
                     LLVMGetInstructionOpcode(value) == LLVMAdd || LLVMGetInstructionOpcode(value) == LLVMSub;
    for (unsigned i = 0; only_adds && i < operand_count(value); i++)
        only_adds = moves_little(cfg, loop, LLVMGetOperand(value, i));
    return only_adds;
}
