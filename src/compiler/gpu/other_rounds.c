#include "compiler/gpu/other_rounds.h"

/* What they promise need not hold for a round that never comes, and LLVM may compute other values from this one. */
static void drop_promises(LLVMValueRef copy)
{
    switch (LLVMGetInstructionOpcode(copy)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNUW(copy, false);
        LLVMSetNSW(copy, false);
        break;
    case LLVMLShr:
    case LLVMAShr: LLVMSetExact(copy, false); break;
    case LLVMOr: LLVMSetIsDisjoint(copy, false); break;
    case LLVMZExt: LLVMSetNNeg(copy, false); break;
    case LLVMICmp: LLVMSetICmpSameSign(copy, false); break;
    case LLVMGetElementPtr: LLVMGEPSetNoWrapFlags(copy, 0); break;
    default: break;
    }
}

static LLVMValueRef counter_in(const struct other_round *round, LLVMValueRef phi)
{
    LLVMValueRef advance = advance_of(round->cfg, round->loop, phi);
    if (round->distance == FIRST_ROUND)
        return LLVMGetIncomingValue(phi, LLVMGetIncomingValue(phi, 0) == advance);
    if (!round->distance)
        return phi;
    LLVMValueRef copy = LLVMInstructionClone(advance);
    unsigned operand = LLVMGetOperand(copy, 0) == phi;
    LLVMValueRef step = LLVMGetOperand(copy, operand);
    LLVMValueRef rounds = LLVMConstInt(LLVMTypeOf(step), (unsigned)round->distance, false);
    LLVMSetOperand(copy, operand, LLVMBuildMul(round->builder, step, rounds, ""));
    drop_promises(copy);
    LLVMInsertIntoBuilder(round->builder, copy);
    return round->comes ? LLVMBuildSelect(round->builder, round->comes, copy, phi, "") : copy;
}

LLVMValueRef value_in_other_round(struct other_round *round, LLVMValueRef value)
{
    LLVMValueRef copy = is_made_in(round->cfg, round->loop, value) ? map_get(&round->copies, value) : value;
    if (copy)
        return copy;
    if (LLVMIsAPHINode(value)) {
        copy = counter_in(round, value);
    } else {
        copy = LLVMInstructionClone(value);
        for (unsigned i = 0; i < operand_count(copy); i++)
            LLVMSetOperand(copy, i, value_in_other_round(round, LLVMGetOperand(copy, i)));
        drop_promises(copy);
        LLVMInsertIntoBuilder(round->builder, copy);
    }
    map_put(&round->copies, value, copy);
    return copy;
}

LLVMValueRef build_is_taken(struct other_round *round, LLVMValueRef branch, LLVMBasicBlockRef to)
{
    LLVMValueRef condition = value_in_other_round(round, LLVMGetCondition(branch));
    condition = LLVMBuildFreeze(round->builder, condition, "");
    return LLVMGetSuccessor(branch, 0) == to ? condition : LLVMBuildNot(round->builder, condition, "");
}

bool is_foreseeable_branch(const struct cfg *cfg, const struct loop *loop, LLVMValueRef branch)
{
    return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
           is_foreseeable(cfg, loop, LLVMGetCondition(branch));
}
