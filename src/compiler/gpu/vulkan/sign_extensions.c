/* LLVM writes (long)(int)x as shifts of a long, and moves arithmetic in between them. A GPU does each in several
 * instructions, and NVIDIA's driver confuses -x with ~x there. So the arithmetic goes back to words. */
#include "compiler/gpu/vulkan/passes.h"

enum { HALF = 32, MOST_DEPTH = 4 };

static bool is_long_constant(LLVMValueRef value, uint64_t *number)
{
    *number = LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : 0;
    return LLVMIsAConstantInt(value);
}

/* NULL unless the low word is zero. What a failure leaves behind is dead. */
static LLVMValueRef build_high_word(LLVMBuilderRef builder, LLVMValueRef value, unsigned depth)
{
    uint64_t number;
    if (is_long_constant(value, &number))
        return (uint32_t)number ? NULL : const_i32(number >> HALF);
    if (!LLVMIsABinaryOperator(value) || depth == MOST_DEPTH)
        return NULL;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    if (opcode == LLVMShl) {
        if (!is_long_constant(right, &number) || number < HALF)
            return NULL;
        return LLVMBuildShl(builder, LLVMBuildTrunc(builder, left, LLVMInt32Type(), ""), const_i32(number - HALF), "");
    }
    if (opcode != LLVMMul && opcode != LLVMAdd && opcode != LLVMSub)
        return NULL;
    left = opcode == LLVMMul ? LLVMBuildTrunc(builder, left, LLVMInt32Type(), "")
                             : build_high_word(builder, left, depth + 1);
    right = build_high_word(builder, right, depth + 1);
    return left && right ? LLVMBuildBinOp(builder, opcode, left, right, "") : NULL;
}

void restore_sign_extensions(const struct shader *shader)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list instructions = instructions_of(shader->function);
    FOR_EACH (each, instructions) {
        uint64_t distance;
        if (LLVMGetInstructionOpcode(*each) != LLVMAShr || LLVMTypeOf(*each) != LLVMInt64Type() ||
            !is_long_constant(LLVMGetOperand(*each, 1), &distance) || distance > HALF)
            continue;
        LLVMPositionBuilderBefore(builder, *each);
        LLVMValueRef word = build_high_word(builder, LLVMGetOperand(*each, 0), 0);
        if (word)
            replace_instruction(*each, LLVMBuildShl(builder, LLVMBuildSExt(builder, word, LLVMInt64Type(), ""),
                                                    const_i64(HALF - distance), ""));
    }
    LLVMDisposeBuilder(builder);
}
