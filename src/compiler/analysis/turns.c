#include "compiler/analysis/turns.h"

#include <math.h>

enum { ASSUMED_TURNS = 24, MOST_TURNS = 256 };

/* The value in a turn that starts with the counter at `now`; null unless that is a constant. */
static LLVMValueRef value_in_turn(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef counter, LLVMValueRef now)
{
    if (value == counter)
        return now;
    if (!LLVMIsABinaryOperator(value) || LLVMGetOperand(value, 0) != counter ||
        !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        return NULL;
    return LLVMIsAConstantInt(
        LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(value), now, LLVMGetOperand(value, 1), ""));
}

static unsigned count_turns(LLVMBuilderRef builder, const struct loop *loop, LLVMValueRef branch, unsigned limit)
{
    LLVMValueRef test = LLVMGetCondition(branch);
    bool stays_if = LLVMGetSuccessor(branch, 0) == loop->header->ref;
    LLVMValueRef tested = LLVMGetOperand(test, 0), bound = LLVMIsAConstantInt(LLVMGetOperand(test, 1));
    LLVMValueRef counter = LLVMIsABinaryOperator(tested) ? LLVMGetOperand(tested, 0) : tested;
    if (!bound || !LLVMIsAPHINode(counter) || LLVMGetInstructionParent(counter) != loop->header->ref ||
        LLVMCountIncoming(counter) != 2)
        return 0;
    bool starts_first = LLVMGetIncomingBlock(counter, 0) != latch_of(loop)->ref;
    LLVMValueRef now = LLVMIsAConstantInt(LLVMGetIncomingValue(counter, !starts_first));
    for (unsigned turns = 1; now; turns++) {
        LLVMValueRef value = value_in_turn(builder, tested, counter, now);
        if (!value)
            return 0;
        bool holds = !LLVMIsNull(LLVMBuildICmp(builder, LLVMGetICmpPredicate(test), value, bound, ""));
        if (holds != stays_if || turns == limit)
            return turns;
        now = value_in_turn(builder, LLVMGetIncomingValue(counter, starts_first), counter, now);
    }
    return 0;
}

static unsigned count_turns_of_loop(const struct loop *loop, unsigned limit)
{
    LLVMValueRef branch = back_branch_of(loop);
    if (!LLVMIsConditional(branch) || !LLVMIsAICmpInst(LLVMGetCondition(branch)))
        return 0;
    LLVMBuilderRef builder = LLVMCreateBuilder(); /* which only folds constants */
    unsigned turns = count_turns(builder, loop, branch, limit);
    LLVMDisposeBuilder(builder);
    return turns;
}

unsigned exact_turns(const struct loop *loop)
{
    return count_turns_of_loop(loop, MOST_TURNS);
}

unsigned exact_turns_up_to(const struct loop *loop, unsigned most)
{
    unsigned turns = count_turns_of_loop(loop, most + 1);
    return turns <= most ? turns : 0;
}

/* A bound such as `n & 3` is what unrolling leaves over. */
static double guess_turns(const struct loop *loop)
{
    LLVMValueRef branch = back_branch_of(loop);
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    for (unsigned side = 0; test && side < 2; side++) {
        LLVMValueRef bound = LLVMGetOperand(test, side), counter = LLVMGetOperand(test, !side);
        bool is_masked = LLVMIsAInstruction(bound) && LLVMGetInstructionOpcode(bound) == LLVMAnd;
        LLVMValueRef mask = is_masked ? LLVMIsAConstantInt(LLVMGetOperand(bound, 1)) : NULL;
        if (mask && !LLVMIsConstant(counter) && LLVMGetIntTypeWidth(LLVMTypeOf(mask)) <= 64)
            return fmin(ASSUMED_TURNS, ((double)LLVMConstIntGetZExtValue(mask) + 1) / 2);
    }
    return ASSUMED_TURNS;
}

double likely_turns(const struct loop *loop)
{
    unsigned turns = exact_turns(loop);
    return turns ? turns : guess_turns(loop);
}

double likely_runs(const struct loop *loop)
{
    return loop->parent ? likely_runs(loop->parent) * likely_turns(loop->parent) : 1;
}
