#include "compiler/analysis/window_start.h"

#include "compiler/passes/work_item.h"

enum { MAX_DEPTH = 6 };

static bool starts_loop(const struct cfg *cfg, LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct block *block = block_holding(cfg, user);
        if (LLVMIsAPHINode(user) ? block && is_header(block) && !loop_contains(block->loop, block_holding(cfg, value))
                                 : LLVMIsACastInst(user) && starts_loop(cfg, user))
            return true;
    }
    return false;
}

static bool subtracts_range(LLVMValueRef value, bool is_negated, unsigned depth)
{
    if (LLVMIsAArgument(value))
        for (unsigned i = 0; i < 3 && ITEM_GLOBAL_SIZE + i < LLVMCountParams(LLVMGetParamParent(value)); i++)
            if (value == LLVMGetParam(LLVMGetParamParent(value), ITEM_GLOBAL_SIZE + i))
                return is_negated;
    if (!LLVMIsAInstruction(value) || depth == MAX_DEPTH)
        return false;
    if (LLVMIsACastInst(value))
        return subtracts_range(LLVMGetOperand(value, 0), is_negated, depth + 1);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return (opcode == LLVMAdd || opcode == LLVMSub) &&
           (subtracts_range(LLVMGetOperand(value, 0), is_negated, depth + 1) ||
            subtracts_range(LLVMGetOperand(value, 1), is_negated != (opcode == LLVMSub), depth + 1));
}

/* As for the one block on a triangle's diagonal. */
static bool needs_equality(LLVMValueRef choice, LLVMValueRef moving)
{
    LLVMValueRef test = LLVMIsASelectInst(choice) ? LLVMIsAICmpInst(LLVMGetOperand(choice, 0)) : NULL;
    return test && LLVMGetICmpPredicate(test) == (moving == LLVMGetOperand(choice, 1) ? LLVMIntEQ : LLVMIntNE);
}

bool usually_starts_alike(const struct divergence *divergence, LLVMValueRef choice, LLVMValueRef moving)
{
    bool is_distance_to_edge = shape_of(divergence, moving).stride < 0 || subtracts_range(moving, false, 0);
    return (is_distance_to_edge || needs_equality(choice, moving)) && starts_loop(divergence->cfg, choice);
}
