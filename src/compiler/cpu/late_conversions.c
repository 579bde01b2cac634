#include "compiler/cpu/late.h"

#include <float.h>

static bool converts_longs_to_floats(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return (LLVMIsASIToFPInst(instruction) || LLVMIsAUIToFPInst(instruction)) &&
           LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetElementType(type) == LLVMFloatType() &&
           LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) > DBL_MANT_DIG;
}

/* In a number that is too long for a double, the low bits shrink to one bit that says whether any was set. */
static LLVMValueRef round_to_odd(LLVMBuilderRef builder, LLVMValueRef numbers, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(numbers), element = LLVMGetElementType(type);
    unsigned length = LLVMGetVectorSize(type), spare_bits = LLVMGetIntTypeWidth(element) - DBL_MANT_DIG;
    LLVMValueRef low = build_splat(builder, LLVMConstInt(element, (1ull << spare_bits) - 1, false), length);
    LLVMValueRef limit = build_splat(builder, LLVMConstInt(element, 1ull << DBL_MANT_DIG, false), length);
    LLVMValueRef carry = LLVMBuildAdd(builder, LLVMBuildAnd(builder, numbers, low, ""), low, "");
    LLVMValueRef odd = LLVMBuildAnd(builder, LLVMBuildOr(builder, numbers, carry, ""), LLVMConstNot(low), "");
    LLVMValueRef size = numbers;
    if (is_signed)
        size = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLT, numbers, LLVMConstNull(type), ""),
                               LLVMBuildNeg(builder, numbers, ""), numbers, "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, size, limit, ""), numbers, odd, "");
}

void round_longs_once(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (conversion, function) {
        if (!converts_longs_to_floats(conversion))
            continue;
        LLVMBuilderRef builder = builder_before(conversion);
        bool is_signed = LLVMIsASIToFPInst(conversion);
        LLVMSetOperand(conversion, 0, round_to_odd(builder, LLVMGetOperand(conversion, 0), is_signed));
        LLVMDisposeBuilder(builder);
    }
}
