#include "compiler/analysis/turns.h"

#include <math.h>

enum { ASSUMED_TURNS = 24, MOST_TURNS = 256 };

/* NaN for anything else. */
static double constant_value(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64
               ? (double)LLVMConstIntGetSExtValue(value)
               : NAN;
}

double likely_turns(const struct loop *loop)
{
    LLVMValueRef branch = back_branch_of(loop);
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    if (!test)
        return ASSUMED_TURNS;
    LLVMValueRef tested = LLVMGetOperand(test, 0);
    LLVMValueRef counter = LLVMIsABinaryOperator(tested) ? LLVMGetOperand(tested, 0) : tested;
    if (!LLVMIsAPHINode(counter) || LLVMCountIncoming(counter) != 2)
        return ASSUMED_TURNS;
    bool starts_first = LLVMIsConstant(LLVMGetIncomingValue(counter, 0));
    LLVMValueRef next = LLVMGetIncomingValue(counter, starts_first);
    if (LLVMGetInstructionOpcode(next) != LLVMAdd)
        return ASSUMED_TURNS;
    double distance =
        constant_value(LLVMGetOperand(test, 1)) - constant_value(LLVMGetIncomingValue(counter, !starts_first));
    double turns = distance / constant_value(LLVMGetOperand(next, 1)) + (tested == counter);
    return turns >= 1 ? fmin(turns, MOST_TURNS) : ASSUMED_TURNS;
}
