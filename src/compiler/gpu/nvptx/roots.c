/* A GPU's square roots scale a denormal argument first. A sum of squares and a positive constant cannot be one. */
#include "compiler/gpu/nvptx/passes.h"

#include <float.h>

enum { MAX_DEPTH = 8 };

/* A value that is not NaN is at least this; negative if nothing is known. */
static double lower_bound(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAConstantFP(value))
        return LLVMConstRealGetDouble(value, &(LLVMBool){false});
    if (!LLVMIsAInstruction(value) || depth == MAX_DEPTH)
        return -1;
    bool fuses = calls(value, "llvm.fmuladd.") || calls(value, "llvm.fma.");
    if (fuses || LLVMGetInstructionOpcode(value) == LLVMFMul) {
        if (LLVMGetOperand(value, 0) != LLVMGetOperand(value, 1))
            return -1;
        return fuses ? lower_bound(LLVMGetOperand(value, 2), depth + 1) : 0;
    }
    if (LLVMGetInstructionOpcode(value) != LLVMFAdd)
        return calls(value, "llvm.fabs.") ? 0 : -1;
    double left = lower_bound(LLVMGetOperand(value, 0), depth + 1),
           right = lower_bound(LLVMGetOperand(value, 1), depth + 1);
    if (!(left >= 0 && right >= 0))
        return -1;
    return left > right ? left : right;
}

void simplify_roots(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        bool inverts = calls(*call, "llvm.nvvm.rsqrt.approx.f");
        LLVMValueRef argument = inverts || calls(*call, "llvm.nvvm.sqrt.approx.f") ? LLVMGetOperand(*call, 0) : NULL;
        if (!argument || !(lower_bound(argument, 0) >= FLT_MIN))
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        const char *name = inverts ? "llvm.nvvm.rsqrt.approx.ftz.f" : "llvm.nvvm.sqrt.approx.ftz.f";
        replace_instruction(*call, build_intrinsic(builder, name, NULL, 0, &argument, 1));
        LLVMDisposeBuilder(builder);
    }
}
