#include "compiler/cpu/late.h"

#include "compiler/support/map.h"

struct widening {
    LLVMBuilderRef builder;
    unsigned lanes;  /* in a register */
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
    bool selects = opcode == LLVMSelect;
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor && opcode != LLVMFreeze && !selects)
        return NULL;
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < operand_count(mask); i++)
        if (is_mask(operands[i] = LLVMGetOperand(mask, i)))
            operands[i] = wide_form(widening, operands[i]);
    LLVMBuilderRef builder = widening->builder;
    LLVMPositionBuilderBefore(builder, mask);
    if (opcode == LLVMFreeze)
        return LLVMBuildFreeze(builder, operands[0], "");
    if (!selects)
        return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    if (!is_mask(LLVMGetOperand(mask, 0)))
        operands[0] = build_splat(builder, LLVMBuildSExt(builder, operands[0], LLVMInt32Type(), ""),
                                  LLVMGetVectorSize(LLVMTypeOf(mask)));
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

/* To ask whether any lane, or every lane, of several registers is on, fold the registers first. Returns whether the
 * instruction was such a test. */
static bool fold_before_testing(struct widening *widening, LLVMValueRef test)
{
    LLVMValueRef bits = LLVMIsAICmpInst(test) ? LLVMIsABitCastInst(LLVMGetOperand(test, 0)) : NULL;
    if (!bits || !is_mask(LLVMGetOperand(bits, 0)) || LLVMGetICmpPredicate(test) > LLVMIntNE)
        return false;
    unsigned length = LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(bits, 0)));
    bool of_all = LLVMGetOperand(test, 1) == LLVMConstAllOnes(LLVMTypeOf(bits));
    if (length <= widening->lanes || length & (length - 1) || !(of_all || LLVMIsNull(LLVMGetOperand(test, 1))))
        return false;
    LLVMBuilderRef builder = widening->builder;
    LLVMValueRef wide = wide_form(widening, LLVMGetOperand(bits, 0));
    LLVMPositionBuilderBefore(builder, test);
    for (length /= 2; length >= widening->lanes; length /= 2)
        wide = LLVMBuildBinOp(builder, of_all ? LLVMAnd : LLVMOr, build_slice(builder, wide, 0, length),
                              build_slice(builder, wide, length, length), "");
    LLVMTypeRef type = LLVMIntType(widening->lanes);
    bits = LLVMBuildBitCast(builder, LLVMBuildICmp(builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), ""),
                            type, "");
    replace_instruction(test, LLVMBuildICmp(builder, LLVMGetICmpPredicate(test), bits,
                                            (of_all ? LLVMConstAllOnes : LLVMConstNull)(type), ""));
    return true;
}

/* To take the bits of a mask's first register, LLVM would pack all its registers. */
static void slice_before_packing(const struct widening *widening, LLVMValueRef cut)
{
    LLVMValueRef bits =
        LLVMIsAInstruction(cut) && operand_count(cut) ? LLVMIsABitCastInst(LLVMGetOperand(cut, 0)) : NULL;
    if (!bits || !is_mask(LLVMGetOperand(bits, 0)) ||
        LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(bits, 0))) <= widening->lanes)
        return;
    LLVMTypeRef type = LLVMIntType(widening->lanes);
    bool is_masked = LLVMGetInstructionOpcode(cut) == LLVMAnd &&
                     LLVMGetTypeKind(LLVMTypeOf(cut)) == LLVMIntegerTypeKind &&
                     LLVMGetOperand(cut, 1) == LLVMConstInt(LLVMTypeOf(cut), (1U << widening->lanes) - 1, false);
    if (!is_masked && !(LLVMIsATruncInst(cut) && LLVMTypeOf(cut) == type))
        return;
    LLVMBuilderRef builder = widening->builder;
    LLVMPositionBuilderBefore(builder, cut);
    bits = LLVMBuildBitCast(builder, build_slice(builder, LLVMGetOperand(bits, 0), 0, widening->lanes), type, "");
    replace_instruction(cut, LLVMBuildZExtOrBitCast(builder, bits, LLVMTypeOf(cut), ""));
}

void keep_masks_wide(LLVMValueRef function, unsigned lanes)
{
    struct widening widening = {.builder = LLVMCreateBuilder(), .lanes = lanes};
    value_list instructions = instructions_of(function);
    FOR_EACH (cut, instructions)
        slice_before_packing(&widening, *cut);
    instructions = instructions_of(function);
    FOR_EACH (user, instructions) {
        if (fold_before_testing(&widening, *user))
            continue;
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
