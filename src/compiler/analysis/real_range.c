#include "compiler/analysis/real_range.h"

#include <float.h>
#include <math.h>

enum { MAX_DEPTH = 7 };

static const struct real_range anything = {-INFINITY, INFINITY, true};

static struct real_range range_within(LLVMValueRef value, unsigned depth);

static struct real_range range_of_operand(LLVMValueRef value, unsigned operand, unsigned depth)
{
    return range_within(LLVMGetOperand(value, operand), depth + 1);
}

static struct real_range either(struct real_range a, struct real_range b)
{
    return (struct real_range){fmin(a.low, b.low), fmax(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

/* Allows for rounding to a float, which keeps a value's sign. An infinity among the operands could make a NaN. */
static struct real_range rounded(double low, double high, bool may_be_nan)
{
    const double margin = 0x1p-20;
    if (!(low >= -FLT_MAX / 2 && high <= FLT_MAX / 2))
        return anything;
    return (struct real_range){low < 0 ? low * (1 + margin) - FLT_MIN : 0, high > 0 ? high * (1 + margin) + FLT_MIN : 0,
                               may_be_nan};
}

static struct real_range sum(struct real_range a, struct real_range b)
{
    return rounded(a.low + b.low, a.high + b.high, a.may_be_nan || b.may_be_nan);
}

static struct real_range product(struct real_range a, struct real_range b)
{
    double size = fmax(-a.low, a.high) * fmax(-b.low, b.high);
    return rounded(a.low >= 0 && b.low >= 0 ? 0 : -size, size, a.may_be_nan || b.may_be_nan);
}

static struct real_range negated(struct real_range range)
{
    return (struct real_range){-range.high, -range.low, range.may_be_nan};
}

/* As by maxnum, which passes over a NaN. */
static struct real_range greater(struct real_range a, struct real_range b)
{
    double low = fmin(fmax(a.low, b.low), fmin(a.may_be_nan ? b.low : INFINITY, b.may_be_nan ? a.low : INFINITY));
    return (struct real_range){low, fmax(a.high, b.high), a.may_be_nan && b.may_be_nan};
}

/* One side of a select, narrowed by the comparison that chooses it. A predicate is a set of these outcomes. */
static struct real_range range_of_choice(LLVMValueRef select, unsigned side, unsigned depth)
{
    enum { GREATER = LLVMRealOGT, LESS = LLVMRealOLT, UNORDERED = LLVMRealUNO };
    LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(select, 0)), value = LLVMGetOperand(select, side);
    struct real_range range = range_within(value, depth + 1);
    if (!test || (LLVMGetOperand(test, 0) != value && LLVMGetOperand(test, 1) != value))
        return range;
    bool is_left = LLVMGetOperand(test, 0) == value;
    unsigned outcomes = side == 1 ? LLVMGetFCmpPredicate(test) : ~(unsigned)LLVMGetFCmpPredicate(test);
    struct real_range other = range_of_operand(test, is_left, depth + 1);
    range.may_be_nan &= (outcomes & UNORDERED) != 0;
    if (other.may_be_nan && outcomes & UNORDERED)
        return range;
    if (!(outcomes & (is_left ? LESS : GREATER)))
        range.low = fmin(fmax(range.low, other.low), range.high);
    if (!(outcomes & (is_left ? GREATER : LESS)))
        range.high = fmax(fmin(range.high, other.high), range.low);
    return range;
}

static struct real_range range_of_integer(LLVMValueRef integer, bool is_signed)
{
    if (LLVMIsAZExtInst(integer) || (is_signed && LLVMIsASExtInst(integer)))
        return range_of_integer(LLVMGetOperand(integer, 0), LLVMIsASExtInst(integer));
    double end = ldexp(1, (int)LLVMGetIntTypeWidth(element_type(LLVMTypeOf(integer))) - is_signed);
    return rounded(is_signed ? -end : 0, end, false);
}

static struct real_range range_of_call(LLVMValueRef call, unsigned depth)
{
    if (calls(call, "llvm.maxnum."))
        return greater(range_of_operand(call, 0, depth), range_of_operand(call, 1, depth));
    if (calls(call, "llvm.minnum."))
        return negated(greater(negated(range_of_operand(call, 0, depth)), negated(range_of_operand(call, 1, depth))));
    if (calls(call, "llvm.fma."))
        return sum(product(range_of_operand(call, 0, depth), range_of_operand(call, 1, depth)),
                   range_of_operand(call, 2, depth));
    bool drops_sign = calls(call, "llvm.fabs.");
    if (!drops_sign && !calls(call, "llvm.floor.") && !calls(call, "llvm.ceil.") && !calls(call, "llvm.trunc.") &&
        !calls(call, "llvm.rint.") && !calls(call, "llvm.round"))
        return anything;
    struct real_range range = range_of_operand(call, 0, depth);
    if (drops_sign)
        return (struct real_range){0, fmax(-range.low, range.high), range.may_be_nan};
    return (struct real_range){floor(range.low), ceil(range.high), range.may_be_nan};
}

static struct real_range range_within(LLVMValueRef value, unsigned depth)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (depth > MAX_DEPTH || (type != LLVMFloatType() && type != LLVMDoubleType()))
        return anything;
    if (LLVMIsAConstantFP(value)) {
        double number = LLVMConstRealGetDouble(value, &(LLVMBool){false});
        return isnan(number) ? anything : (struct real_range){number, number, false};
    }
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMSIToFP: return range_of_integer(LLVMGetOperand(value, 0), true);
    case LLVMUIToFP: return range_of_integer(LLVMGetOperand(value, 0), false);
    case LLVMFPExt: return range_of_operand(value, 0, depth);
    case LLVMFNeg: return negated(range_of_operand(value, 0, depth));
    case LLVMFAdd: return sum(range_of_operand(value, 0, depth), range_of_operand(value, 1, depth));
    case LLVMFSub: return sum(range_of_operand(value, 0, depth), negated(range_of_operand(value, 1, depth)));
    case LLVMFMul: return product(range_of_operand(value, 0, depth), range_of_operand(value, 1, depth));
    case LLVMSelect: return either(range_of_choice(value, 1, depth), range_of_choice(value, 2, depth));
    case LLVMCall: return range_of_call(value, depth);
    default: return anything;
    }
}

struct real_range range_of_real(LLVMValueRef value)
{
    return range_within(value, 0);
}
