#include "compiler/gpu/nvptx/passes.h"

static void convert_in_hardware(LLVMValueRef conversion)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion);
    bool from_double = LLVMTypeOf(real) == LLVMDoubleType(), to_long = type == LLVMInt64Type();
    const char *name = arena_format("llvm.nvvm.%s2%s%s.rz", from_double ? "d" : "f",
                                    calls(conversion, "llvm.fptoui") ? "u" : "", to_long ? "ll" : "i");
    LLVMBuilderRef builder = builder_before(conversion);
    LLVMValueRef result = build_intrinsic(builder, name, NULL, 0, &real, 1);
    if (from_double || to_long) /* Only the narrowest conversion makes 0 of a NaN. */
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, real, real, ""), result,
                                 LLVMConstNull(type), "");
    replace_instruction(conversion, result);
    LLVMDisposeBuilder(builder);
}

void lower_conversions(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        if (!calls(*call, "llvm.fptosi.sat") && !calls(*call, "llvm.fptoui.sat"))
            continue;
        LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(*call, 0)), to = LLVMTypeOf(*call);
        if ((from == LLVMFloatType() || from == LLVMDoubleType()) && (to == LLVMInt32Type() || to == LLVMInt64Type()))
            convert_in_hardware(*call);
    }
}
