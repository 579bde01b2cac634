/* x86 has no vector integer division. A float or double holds narrower integers exactly, and its quotient is never
 * rounded across a whole number, so truncating it is exact; nor can it trap. */
#include "compiler/vectorize/widener.h"

#include "compiler/support/notes.h"
#include "util/numbers.h"

/* In a register. With fewer, the scalar instruction is as fast. */
enum { LEAST_LANES_FOR_LONGS = 8 };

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

/* A whole number from x - 1 to x, for 0 <= x < 2^51. Before AVX-512 no instruction converts doubles to longs. */
static LLVMValueRef whole_part(struct widener *w, LLVMValueRef x)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = wide_type(w, LLVMInt64Type());
    if (w->options.has_fast_gather)
        return LLVMBuildFPToSI(builder, x, type, "");
    LLVMValueRef anchor = splat(w, LLVMConstReal(LLVMDoubleType(), 0x1.8p52));
    x = LLVMBuildFAdd(builder, LLVMBuildFSub(builder, x, splat(w, LLVMConstReal(LLVMDoubleType(), 0.5)), ""), anchor,
                      "");
    return LLVMBuildSub(builder, LLVMBuildBitCast(builder, x, type, ""), LLVMBuildBitCast(builder, anchor, type, ""),
                        "");
}

static LLVMValueRef in_each_lane(struct widener *w, LLVMValueRef value)
{
    return part_count(LLVMTypeOf(value)) ? value : splat(w, value);
}

static LLVMValueRef real_like(struct widener *w, LLVMValueRef value, double real)
{
    LLVMValueRef scalar = LLVMConstReal(LLVMDoubleType(), real);
    return part_count(LLVMTypeOf(value)) ? splat(w, scalar) : scalar;
}

struct division {
    LLVMValueRef quotient, remainder;
};

/* Long division by two digits of 32 bits. The reciprocal is so much too small that no rounding makes a digit too large,
 * and so little that the quotient ends at most 1 short. */
static struct division divide_unsigned_longs(struct widener *w, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef one = real_like(w, divisor, 1 - 0x1p-50), divisors = in_each_lane(w, divisor);
    LLVMValueRef reciprocal = LLVMBuildFDiv(builder, one, LLVMBuildUIToFP(builder, divisor, LLVMTypeOf(one), ""), "");
    LLVMValueRef quotient = LLVMConstNull(LLVMTypeOf(dividend)), rest = dividend;
    for (int shift = 32; shift >= 0; shift -= 32) {
        LLVMValueRef factor = LLVMBuildFMul(builder, reciprocal, real_like(w, divisor, shift ? 0x1p-32 : 1), "");
        LLVMValueRef real = LLVMBuildUIToFP(builder, rest, wide_type(w, LLVMDoubleType()), "");
        LLVMValueRef digit = whole_part(w, LLVMBuildFMul(builder, real, in_each_lane(w, factor), ""));
        digit = LLVMBuildShl(builder, digit, splat(w, const_i64((uint64_t)shift)), "");
        quotient = LLVMBuildAdd(builder, quotient, digit, "");
        rest = LLVMBuildSub(builder, rest, LLVMBuildMul(builder, digit, divisors, ""), "");
    }
    LLVMValueRef is_short = LLVMBuildICmp(builder, LLVMIntUGE, rest, divisors, "");
    return (struct division){
        LLVMBuildAdd(builder, quotient, LLVMBuildZExt(builder, is_short, LLVMTypeOf(rest), ""), ""),
        LLVMBuildSelect(builder, is_short, LLVMBuildSub(builder, rest, divisors, ""), rest, "")};
}

static LLVMValueRef negate_if_negative(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef sign)
{
    LLVMValueRef is_negative = LLVMBuildICmp(builder, LLVMIntSLT, sign, LLVMConstNull(LLVMTypeOf(sign)), "");
    return LLVMBuildSelect(builder, is_negative, LLVMBuildNeg(builder, value, ""), value, "");
}

static LLVMValueRef divide_longs(struct widener *w, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = w->builder;
    add_note("long integers are divided as doubles");
    if (opcode == LLVMUDiv || opcode == LLVMURem) {
        struct division division = divide_unsigned_longs(w, dividend, divisor);
        return opcode == LLVMUDiv ? division.quotient : division.remainder;
    }
    struct division division = divide_unsigned_longs(w, negate_if_negative(builder, dividend, dividend),
                                                     negate_if_negative(builder, divisor, divisor));
    if (opcode == LLVMSRem)
        return negate_if_negative(builder, division.remainder, dividend);
    return negate_if_negative(builder, division.quotient,
                              LLVMBuildXor(builder, dividend, in_each_lane(w, divisor), ""));
}

/* LLVM multiplies in place of dividing by a constant, though longs one by one. */
static bool suits_doubles(const struct widener *w, LLVMValueRef divisor)
{
    if (!LLVMIsConstant(divisor))
        return w->options.register_lanes >= LEAST_LANES_FOR_LONGS;
    return w->options.has_fast_gather && LLVMIsAConstantInt(divisor) && !part_count(LLVMTypeOf(divisor)) &&
           !is_power_of_two(LLVMConstIntGetZExtValue(divisor));
}

LLVMValueRef widen_division(struct widener *w, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(dividend));
    LLVMValueRef divisors = in_each_lane(w, divisor);
    if (element == LLVMInt64Type() && suits_doubles(w, divisor))
        return divide_longs(w, opcode, dividend, divisor);
    if (LLVMIsConstant(divisor))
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
