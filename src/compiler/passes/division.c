#include "compiler/passes/passes.h"

static LLVMValueRef one_of_type(LLVMTypeRef type)
{
    return LLVMConstNeg(LLVMConstAllOnes(type));
}

/* The guard looks only at the divisor, so that a uniform divisor stays uniform. */
static void guard(LLVMBuilderRef builder, LLVMValueRef division)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMValueRef divisor = LLVMBuildFreeze(builder, LLVMGetOperand(division, 1), "");
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef unsafe = LLVMBuildIsNull(builder, divisor, "");
    LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMConstAllOnes(type), "");
    if (opcode == LLVMSDiv || opcode == LLVMSRem)
        unsafe = LLVMBuildOr(builder, unsafe, negates, "");
    divisor = LLVMBuildSelect(builder, unsafe, one_of_type(type), divisor, "");
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, LLVMGetOperand(division, 0), divisor, "");
    if (opcode == LLVMSDiv)
        result = LLVMBuildSelect(builder, negates, LLVMBuildNeg(builder, result, ""), result, "");
    replace_instruction(division, result);
}

void guard_division(LLVMValueRef function)
{
    static const char mark[] = "clarion-division-guarded";
    if (LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, mark, sizeof mark - 1))
        return;
    LLVMAddTargetDependentFunctionAttr(function, mark, "");
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (!is_integer_division(*instruction))
            continue;
        LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(*instruction, 1));
        if (constant && LLVMConstIntGetSExtValue(constant) > 0)
            continue;
        LLVMBuilderRef builder = builder_before(*instruction);
        guard(builder, *instruction);
        LLVMDisposeBuilder(builder);
    }
}
