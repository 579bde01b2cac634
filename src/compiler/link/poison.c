/* Clang folds 1 / 0, INT_MIN / -1 and (int)1e20f to poison. OpenCL allows any value for them, but to LLVM a branch on
 * poison, or an access through it, means that the code around it never runs. */
#include "compiler/link/link.h"

static LLVMValueRef without_poison(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsPoison(value))
        return LLVMConstNull(type);
    if (!LLVMIsAConstantVector(value))
        return value;
    LLVMValueRef *elements = NEW(LLVMValueRef, operand_count(value));
    for (unsigned i = 0; i < operand_count(value); i++)
        elements[i] = without_poison(LLVMGetOperand(value, i));
    return LLVMConstVector(elements, operand_count(value));
}

/* Clang builds vectors from poison, and leaves none of it in a part that is used. */
static bool is_blank_vector(LLVMValueRef instruction, unsigned operand)
{
    return LLVMIsPoison(LLVMGetOperand(instruction, operand)) &&
           ((LLVMIsAInsertElementInst(instruction) && operand == 0) ||
            (LLVMIsAShuffleVectorInst(instruction) && operand == 1));
}

void replace_poison(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        for (unsigned i = 0; i < operand_count(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i), replacement = without_poison(operand);
            if (replacement != operand && !is_blank_vector(instruction, i))
                LLVMSetOperand(instruction, i, replacement);
        }
    }
}
