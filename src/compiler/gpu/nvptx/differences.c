/* The GPU adds the absolute difference of two words to a third in one instruction, and is slow with narrower types. */
#include "compiler/gpu/nvptx/passes.h"

struct difference {
    LLVMValueRef a, b; /* null if the value is none */
    bool is_signed;
};

static bool have_same_operands(LLVMValueRef one, LLVMValueRef other)
{
    bool is_swapped = LLVMGetOperand(one, 0) != LLVMGetOperand(other, 0);
    return LLVMGetOperand(one, 0) == LLVMGetOperand(other, is_swapped) &&
           LLVMGetOperand(one, 1) == LLVMGetOperand(other, !is_swapped);
}

static bool is_operation(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static struct difference difference_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 32)
        return (struct difference){0};
    LLVMValueRef inner = calls(value, "llvm.abs.") ? LLVMGetOperand(value, 0) : NULL;
    if (inner && is_operation(inner, LLVMSub) && LLVMGetNSW(inner))
        return (struct difference){LLVMGetOperand(inner, 0), LLVMGetOperand(inner, 1), true};
    if (!is_operation(value, LLVMSub))
        return (struct difference){0};
    LLVMValueRef most = LLVMGetOperand(value, 0), least = LLVMGetOperand(value, 1);
    bool is_signed = calls(most, "llvm.smax.") && calls(least, "llvm.smin.");
    if ((is_signed || (calls(most, "llvm.umax.") && calls(least, "llvm.umin."))) && have_same_operands(most, least))
        return (struct difference){LLVMGetOperand(most, 0), LLVMGetOperand(most, 1), is_signed};
    return (struct difference){0};
}

static LLVMValueRef build_sum(LLVMBuilderRef builder, struct difference difference, LLVMValueRef addend)
{
    LLVMValueRef operands[] = {LLVMBuildIntCast2(builder, difference.a, LLVMInt32Type(), difference.is_signed, ""),
                               LLVMBuildIntCast2(builder, difference.b, LLVMInt32Type(), difference.is_signed, ""),
                               addend};
    return build_nvvm(builder, difference.is_signed ? "sad.i" : "sad.ui", operands, COUNT_OF(operands));
}

/* The difference that a word is, perhaps with zeros in front. */
static struct difference difference_in_word(LLVMValueRef value)
{
    if (LLVMTypeOf(value) != LLVMInt32Type())
        return (struct difference){0};
    return difference_of(is_operation(value, LLVMZExt) ? LLVMGetOperand(value, 0) : value);
}

static LLVMValueRef lower(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    for (unsigned side = 0; side < 2 && is_operation(instruction, LLVMAdd); side++) {
        struct difference difference = difference_in_word(LLVMGetOperand(instruction, side));
        if (difference.a)
            return build_sum(builder, difference, LLVMGetOperand(instruction, !side));
    }
    struct difference difference = difference_in_word(instruction);
    if (!difference.a)
        difference = difference_of(instruction);
    return difference.a
               ? LLVMBuildTrunc(builder, build_sum(builder, difference, const_i32(0)), LLVMTypeOf(instruction), "")
               : NULL;
}

/* Backwards, so that a sum still sees its differences. */
void lower_differences(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    for (size_t i = instructions.count; i-- > 0;) {
        LLVMValueRef instruction = instructions.items[i];
        if (!LLVMGetFirstUse(instruction))
            continue;
        LLVMPositionBuilderBefore(builder, instruction);
        LLVMValueRef lowered = lower(builder, instruction);
        if (lowered)
            replace_instruction(instruction, lowered);
    }
    LLVMDisposeBuilder(builder);
}
