#include "compiler/support/copy.h"

static LLVMValueRef copy_of(const struct map *copies, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(copies, value);
    return copy ? copy : value;
}

static void connect(const struct map *copies, LLVMValueRef instruction)
{
    LLVMValueRef copy = copy_of(copies, instruction);
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = copy_of(copies, LLVMGetOperand(instruction, i));
        if (LLVMIsAPHINode(instruction)) {
            LLVMBasicBlockRef from = map_get(copies, LLVMGetIncomingBlock(instruction, i));
            LLVMAddIncoming(copy, &operand, &from, 1);
        } else {
            LLVMSetOperand(copy, i, operand);
        }
    }
}

LLVMValueRef copy_function(LLVMValueRef function, struct map *copies)
{
    LLVMValueRef copy =
        LLVMAddFunction(LLVMGetGlobalParent(function), name_of(function), LLVMGlobalGetValueType(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        map_put(copies, LLVMGetParam(function, i), LLVMGetParam(copy, i));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_BLOCK (block, function) {
        map_put(copies, block, LLVMAppendBasicBlock(copy, "")); /* A block and its value have one address. */
        LLVMPositionBuilderAtEnd(builder, map_get(copies, block));
        FOR_EACH_INSTRUCTION (instruction, block) {
            /* The blocks of a phi cannot be changed. */
            LLVMValueRef clone = LLVMIsAPHINode(instruction) ? LLVMBuildPhi(builder, LLVMTypeOf(instruction), "")
                                                             : LLVMInstructionClone(instruction);
            if (!LLVMIsAPHINode(instruction))
                LLVMInsertIntoBuilder(builder, clone);
            map_put(copies, instruction, clone);
        }
    }
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        connect(copies, instruction);
    LLVMDisposeBuilder(builder);
    return copy;
}
