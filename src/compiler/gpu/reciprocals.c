#include "compiler/gpu/passes.h"

bool is_float_division(LLVMValueRef instruction)
{
    return LLVMGetInstructionOpcode(instruction) == LLVMFDiv &&
           element_type(LLVMTypeOf(instruction)) == LLVMFloatType();
}

void mark_inexact_divisions(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (division, function)
        if (is_float_division(division) && get_metadata(division, "fpmath"))
            LLVMSetFastMathFlags(division, LLVMGetFastMathFlags(division) | LLVMFastMathAllowReciprocal);
}
