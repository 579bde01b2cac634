/* x86 has no vector integer division. A float or double holds narrower integers exactly, and its quotient is never
 * rounded across a whole number, so truncating it is exact; nor can it trap. */
#include "compiler/vectorize/widener.h"

static LLVMValueRef divide_as_real(struct widener *w, bool is_signed, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(dividend);
    bool is_short = LLVMGetIntTypeWidth(LLVMGetElementType(type)) <= 16;
    LLVMTypeRef real = wide_type(w, is_short ? LLVMFloatType() : LLVMDoubleType());
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef numerator = LLVMBuildCast(builder, to_real, dividend, real, "");
    LLVMValueRef quotient = NULL;
    if (LLVMTypeOf(divisor) == type) {
        quotient = LLVMBuildFDiv(builder, numerator, LLVMBuildCast(builder, to_real, divisor, real, ""), "");
    } else {
        /* A little over one, so that no whole quotient falls short, and too little for any other to reach the next. */
        LLVMValueRef one = LLVMConstReal(LLVMGetElementType(real), is_short ? 1 + 0x1p-20 : 1 + 0x1p-48);
        LLVMValueRef reciprocal =
            LLVMBuildFDiv(builder, one, LLVMBuildCast(builder, to_real, divisor, LLVMTypeOf(one), ""), "");
        quotient = LLVMBuildFMul(builder, numerator, splat(w, reciprocal), "");
    }
    return LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, type, "");
}

LLVMValueRef widen_division(struct widener *w, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(dividend));
    LLVMValueRef divisors = LLVMTypeOf(divisor) == element ? splat(w, divisor) : divisor;
    if (LLVMIsConstant(divisor)) /* which LLVM turns into a multiplication */
        return LLVMBuildBinOp(w->builder, opcode, dividend, divisors, "");
    if (LLVMGetIntTypeWidth(element) > 32) {
        /* The guard against zero may have been dropped under a condition that idle lanes do not meet. */
        divisors = blend(w, w->mask, divisors, splat(w, LLVMConstInt(element, 1, false)));
        return LLVMBuildBinOp(w->builder, opcode, dividend, divisors, "");
    }
    LLVMValueRef quotient = divide_as_real(w, opcode == LLVMSDiv || opcode == LLVMSRem, dividend, divisor);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return LLVMBuildSub(w->builder, dividend, LLVMBuildMul(w->builder, quotient, divisors, ""), "");
}
