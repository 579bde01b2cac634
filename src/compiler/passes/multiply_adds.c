#include "compiler/passes/passes.h"

static LLVMValueRef build_settled(LLVMBuilderRef builder, LLVMValueRef call, enum cpu_level level)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
    if (CPU_LEVEL_HAS_FMA(level) && element_type(type) != LLVMHalfType())
        return build_intrinsic(builder, "llvm.fma", &type, 1, operands, COUNT_OF(operands));
    return LLVMBuildFAdd(builder, LLVMBuildFMul(builder, operands[0], operands[1], ""), operands[2], "");
}

void settle_multiply_adds(LLVMModuleRef module, enum cpu_level level)
{
    FOR_EACH_FUNCTION (function, module) {
        if (!starts_with(name_of(function), "llvm.fmuladd."))
            continue;
        value_list users = users_of(function);
        FOR_EACH (call, users) {
            LLVMBuilderRef builder = builder_before(*call);
            replace_instruction(*call, copy_fast_math(*call, build_settled(builder, *call, level)));
            LLVMDisposeBuilder(builder);
        }
    }
}
