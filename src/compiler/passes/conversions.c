#include "compiler/passes/passes.h"

static void define_conversion(LLVMValueRef conversion)
{
    LLVMBuilderRef builder = builder_before(conversion);
    LLVMTypeRef type = LLVMTypeOf(conversion), word = LLVMInt32Type();
    LLVMValueRef real = LLVMGetOperand(conversion, 0), result;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        word = LLVMVectorType(word, LLVMGetVectorSize(type));
    if (LLVMGetIntTypeWidth(element_type(type)) < 32)
        result = LLVMBuildFPToSI(builder, real, word, "");
    else
        result = LLVMBuildCast(builder, LLVMGetInstructionOpcode(conversion), real, type, "");
    replace_instruction(conversion, LLVMBuildTruncOrBitCast(builder, LLVMBuildFreeze(builder, result, ""), type, ""));
    LLVMDisposeBuilder(builder);
}

/* As by an earlier run. */
static bool is_frozen(LLVMValueRef conversion)
{
    FOR_EACH_USE (use, conversion)
        if (!LLVMIsAFreezeInst(LLVMGetUser(use)))
            return false;
    return LLVMGetIntTypeWidth(element_type(LLVMTypeOf(conversion))) >= 32;
}

void define_conversions(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions)
        if ((LLVMIsAFPToSIInst(*instruction) || LLVMIsAFPToUIInst(*instruction)) && !is_frozen(*instruction))
            define_conversion(*instruction);
}
