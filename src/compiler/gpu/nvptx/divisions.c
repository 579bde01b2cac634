/* A float times the GPU's reciprocal of another is within 2 ulp of their quotient, and OpenCL allows 2.5. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/cfg.h"
#include "compiler/gpu/passes.h"

#include <float.h>

/* The reciprocal takes denormals for zero, so a divisor near either end of the range is scaled, and the dividend too.
 * All but two products depend on the divisor alone, and may leave a loop. */
static LLVMValueRef build_quotient(LLVMBuilderRef builder, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMFloatType();
    LLVMValueRef size = build_intrinsic(builder, "llvm.fabs", &type, 1, &divisor, 1);
    LLVMValueRef is_tiny = LLVMBuildFCmp(builder, LLVMRealOLT, size, LLVMConstReal(type, FLT_MIN), "");
    LLVMValueRef is_huge = LLVMBuildFCmp(builder, LLVMRealOGT, size, LLVMConstReal(type, 1 / FLT_MIN), "");
    LLVMValueRef scale = LLVMBuildSelect(builder, is_tiny, LLVMConstReal(type, 0x1p24), LLVMConstReal(type, 1), "");
    scale = LLVMBuildSelect(builder, is_huge, LLVMConstReal(type, 0.25), scale, "");
    LLVMValueRef scaled = LLVMBuildFMul(builder, divisor, scale, "");
    return LLVMBuildFMul(builder, LLVMBuildFMul(builder, dividend, scale, ""),
                         build_nvvm(builder, "rcp.approx.ftz.f", &scaled, 1), "");
}

static bool is_shared_or_invariant(const struct cfg *cfg, LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    const struct block *block = block_holding(cfg, division);
    if (LLVMIsConstant(divisor) || !block)
        return false;
    if (block->loop && (!LLVMIsAInstruction(divisor) || !loop_contains(block->loop, block_holding(cfg, divisor))))
        return true;
    FOR_EACH_USE (use, divisor)
        if (LLVMGetUser(use) != division && is_float_division(LLVMGetUser(use)) &&
            LLVMGetOperand(LLVMGetUser(use), 1) == divisor)
            return true;
    return false;
}

void lower_divisions(LLVMValueRef function)
{
    LLVMTypeRef floats[] = {LLVMFloatType(), LLVMFloatType()}, type = LLVMFunctionType(floats[0], floats, 2, false);
    const struct cfg *cfg = build_cfg(function);
    value_list instructions = instructions_of(function), divisions = {0};
    FOR_EACH (division, instructions) {
        if (!is_float_division(*division) || LLVMTypeOf(*division) != LLVMFloatType() ||
            !(LLVMGetFastMathFlags(*division) & LLVMFastMathAllowReciprocal))
            continue;
        LLVMBuilderRef builder = builder_before(*division);
        LLVMValueRef operands[] = {LLVMGetOperand(*division, 0), LLVMGetOperand(*division, 1)};
        LLVMReplaceAllUsesWith(*division,
                               is_shared_or_invariant(cfg, *division)
                                   ? build_quotient(builder, operands[0], operands[1])
                                   : build_assembly(builder, "div.full.f32 $0, $1, $2;", "=f,f,f", type, operands));
        PUSH(divisions, *division);
        LLVMDisposeBuilder(builder);
    }
    FOR_EACH (division, divisions)
        LLVMInstructionEraseFromParent(*division);
}
