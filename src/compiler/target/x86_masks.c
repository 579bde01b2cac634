#include "compiler/target/x86.h"

#include "compiler/support/map.h"

struct widening {
    LLVMBuilderRef builder;
    struct map wide; /* each mask's 32-bit form */
};

static bool is_mask(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetElementType(type) == LLVMInt1Type();
}

static LLVMTypeRef wide_mask_type(LLVMValueRef mask)
{
    return LLVMVectorType(LLVMInt32Type(), LLVMGetVectorSize(LLVMTypeOf(mask)));
}

static LLVMValueRef wide_form(struct widening *widening, LLVMValueRef mask);

/* Logic on masks is redone on their wide forms. Poison no longer matters, so a select is plain logic too. */
static LLVMValueRef widen_logic(struct widening *widening, LLVMValueRef mask)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(mask);
    bool selects = opcode == LLVMSelect && is_mask(LLVMGetOperand(mask, 0));
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor && opcode != LLVMFreeze && !selects)
        return NULL;
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < operand_count(mask); i++)
        operands[i] = wide_form(widening, LLVMGetOperand(mask, i));
    LLVMBuilderRef builder = widening->builder;
    LLVMPositionBuilderBefore(builder, mask);
    if (opcode == LLVMFreeze)
        return LLVMBuildFreeze(builder, operands[0], "");
    if (!selects)
        return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    LLVMValueRef yes = LLVMBuildAnd(builder, operands[0], operands[1], "");
    return LLVMBuildOr(builder, yes, LLVMBuildAnd(builder, LLVMBuildNot(builder, operands[0], ""), operands[2], ""),
                       "");
}

static LLVMValueRef wide_form(struct widening *widening, LLVMValueRef mask)
{
    LLVMValueRef wide = map_get(&widening->wide, mask);
    if (wide)
        return wide;
    if (LLVMIsAPHINode(mask)) {
        LLVMPositionBuilderBefore(widening->builder, mask);
        wide = LLVMBuildPhi(widening->builder, wide_mask_type(mask), "");
        map_put(&widening->wide, mask, wide);
        for (unsigned i = 0; i < LLVMCountIncoming(mask); i++)
            LLVMAddIncoming(wide, (LLVMValueRef[]){wide_form(widening, LLVMGetIncomingValue(mask, i))},
                            (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(mask, i)}, 1);
        return wide;
    }
    if (LLVMIsAInstruction(mask)) {
        wide = widen_logic(widening, mask);
        position_after(widening->builder, mask);
    } else if (LLVMIsAArgument(mask)) {
        LLVMPositionBuilderBefore(widening->builder,
                                  LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetParamParent(mask))));
    }
    if (!wide)
        wide = LLVMBuildSExt(widening->builder, mask, wide_mask_type(mask), "");
    map_put(&widening->wide, mask, wide);
    return wide;
}

static bool is_logic(LLVMValueRef instruction)
{
    return is_mask(instruction) &&
           (LLVMIsAPHINode(instruction) || LLVMIsABinaryOperator(instruction) || LLVMIsASelectInst(instruction));
}

/* Whether a use in the block would take the mask, or a part of its logic, from elsewhere. */
static bool comes_from_outside(LLVMValueRef mask, LLVMBasicBlockRef block)
{
    return LLVMIsAInstruction(mask) && (LLVMGetInstructionParent(mask) != block || is_logic(mask));
}

void keep_masks_wide(LLVMValueRef function)
{
    struct widening widening = {.builder = LLVMCreateBuilder()};
    value_list instructions = instructions_of(function);
    FOR_EACH (user, instructions) {
        for (unsigned i = 0; !LLVMIsAPHINode(*user) && i < operand_count(*user); i++) {
            LLVMValueRef mask = LLVMGetOperand(*user, i);
            if (!is_mask(mask) || !comes_from_outside(mask, LLVMGetInstructionParent(*user)))
                continue;
            LLVMValueRef wide = wide_form(&widening, mask);
            LLVMPositionBuilderBefore(widening.builder, *user);
            LLVMValueRef narrow =
                LLVMBuildICmp(widening.builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), "");
            map_put(&widening.wide, narrow, wide);
            LLVMSetOperand(*user, i, narrow);
        }
    }
    LLVMDisposeBuilder(widening.builder);
}
