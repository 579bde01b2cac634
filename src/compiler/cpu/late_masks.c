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

static LLVMValueRef narrow_form(LLVMBuilderRef builder, LLVMValueRef wide)
{
    return LLVMBuildICmp(builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), "");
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

/* To ask whether any lane, or every lane, of several registers is on, fold the registers first. */
static void fold_before_testing(struct widening *widening, LLVMValueRef test)
{
    LLVMValueRef bits = LLVMIsAICmpInst(test) ? LLVMIsABitCastInst(LLVMGetOperand(test, 0)) : NULL;
    if (!bits || !is_mask(LLVMGetOperand(bits, 0)) || LLVMGetICmpPredicate(test) > LLVMIntNE)
        return;
    unsigned length = LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(bits, 0)));
    bool of_all = LLVMGetOperand(test, 1) == LLVMConstAllOnes(LLVMTypeOf(bits));
    if (length <= widening->lanes || length & (length - 1) || !(of_all || LLVMIsNull(LLVMGetOperand(test, 1))))
        return;
    LLVMBuilderRef builder = widening->builder;
    LLVMValueRef wide = wide_form(widening, LLVMGetOperand(bits, 0));
    LLVMPositionBuilderBefore(builder, test);
    for (length /= 2; length >= widening->lanes; length /= 2)
        wide = LLVMBuildBinOp(builder, of_all ? LLVMAnd : LLVMOr, build_slice(builder, wide, 0, length),
                              build_slice(builder, wide, length, length), "");
    LLVMTypeRef type = LLVMIntType(widening->lanes);
    bits = LLVMBuildBitCast(builder, narrow_form(builder, wide), type, "");
    replace_instruction(test, LLVMBuildICmp(builder, LLVMGetICmpPredicate(test), bits,
                                            (of_all ? LLVMConstAllOnes : LLVMConstNull)(type), ""));
}

/* LLVM would pack all the registers, even where only the first one's bits are used, and take 64 lanes one by one.
 * Returns whether the instruction was such a cast. */
static bool take_bits_by_register(struct widening *widening, LLVMValueRef cast)
{
    LLVMValueRef mask = LLVMIsABitCastInst(cast) ? LLVMGetOperand(cast, 0) : NULL;
    unsigned length = mask && is_mask(mask) ? LLVMGetVectorSize(LLVMTypeOf(mask)) : 0;
    if (length <= widening->lanes || length % widening->lanes || length > MAX_PACKET_WIDTH ||
        (length < MAX_PACKET_WIDTH && !comes_from_outside(mask, LLVMGetInstructionParent(cast))))
        return false;
    LLVMBuilderRef builder = widening->builder;
    LLVMValueRef wide = wide_form(widening, mask), bits = LLVMConstNull(LLVMIntType(length));
    LLVMPositionBuilderBefore(builder, cast);
    for (unsigned first = 0; first < length; first += widening->lanes) {
        LLVMValueRef part = narrow_form(builder, build_slice(builder, wide, first, widening->lanes));
        part = LLVMBuildBitCast(builder, part, LLVMIntType(widening->lanes), "");
        part = LLVMBuildZExt(builder, part, LLVMTypeOf(bits), "");
        part = LLVMBuildShl(builder, part, LLVMConstInt(LLVMTypeOf(bits), first, false), "");
        bits = LLVMBuildOr(builder, part, bits, "");
    }
    replace_instruction(cast, LLVMBuildBitCast(builder, bits, LLVMTypeOf(cast), ""));
    return true;
}

/* The wide form is itself the mask's extension, and can clear lanes. Returns whether that replaced the instruction. */
static bool compute_with_wide_form(struct widening *widening, LLVMValueRef user)
{
    LLVMValueRef mask = operand_count(user) ? LLVMGetOperand(user, 0) : NULL;
    bool selects = LLVMIsASelectInst(user);
    if (!(selects || LLVMIsASExtInst(user) || LLVMIsAZExtInst(user)) || !is_mask(mask) ||
        !comes_from_outside(mask, LLVMGetInstructionParent(user)))
        return false;
    LLVMTypeRef type = LLVMTypeOf(user), element = element_type(type);
    if ((element != LLVMInt32Type() && element != LLVMFloatType()) ||
        (selects && !LLVMIsNull(LLVMGetOperand(user, 1)) && !LLVMIsNull(LLVMGetOperand(user, 2))))
        return false;
    LLVMBuilderRef builder = widening->builder;
    LLVMValueRef result = wide_form(widening, mask);
    LLVMPositionBuilderBefore(builder, user);
    if (selects) {
        bool clears_chosen = LLVMIsNull(LLVMGetOperand(user, 1));
        LLVMValueRef kept = LLVMBuildFreeze(builder, LLVMGetOperand(user, 1 + clears_chosen), "");
        result = LLVMBuildAnd(builder, clears_chosen ? LLVMBuildNot(builder, result, "") : result,
                              LLVMBuildBitCast(builder, kept, LLVMTypeOf(result), ""), "");
    } else if (LLVMIsAZExtInst(user)) {
        result = LLVMBuildNeg(builder, result, "");
    }
    replace_instruction(user, LLVMBuildBitCast(builder, result, type, ""));
    return true;
}

void keep_masks_wide(LLVMValueRef function, unsigned lanes)
{
    struct widening widening = {.builder = LLVMCreateBuilder(), .lanes = lanes};
    value_list instructions = instructions_of(function);
    FOR_EACH (test, instructions)
        fold_before_testing(&widening, *test);
    instructions = instructions_of(function);
    FOR_EACH (user, instructions) {
        if (take_bits_by_register(&widening, *user) || compute_with_wide_form(&widening, *user))
            continue;
        for (unsigned i = 0; !LLVMIsAPHINode(*user) && i < operand_count(*user); i++) {
            LLVMValueRef mask = LLVMGetOperand(*user, i);
            if (!is_mask(mask) || !comes_from_outside(mask, LLVMGetInstructionParent(*user)))
                continue;
            LLVMValueRef wide = wide_form(&widening, mask);
            LLVMPositionBuilderBefore(widening.builder, *user);
            LLVMValueRef narrow = narrow_form(widening.builder, wide);
            map_put(&widening.wide, narrow, wide);
            LLVMSetOperand(*user, i, narrow);
        }
    }
    LLVMDisposeBuilder(widening.builder);
}
