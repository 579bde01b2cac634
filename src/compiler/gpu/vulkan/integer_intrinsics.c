#include "compiler/gpu/vulkan/intrinsics.h"

#include "compiler/gpu/vulkan/passes.h"

#include <string.h>

enum { WORD_BITS = 32 };

struct operands {
    LLVMBuilderRef builder;
    LLVMValueRef call, a, b;
    LLVMTypeRef type;
    unsigned bits;
};

static LLVMValueRef number(const struct operands *in, uint64_t value)
{
    return LLVMConstInt(in->type, in->bits < 64 ? value & ((1ULL << in->bits) - 1) : value, false);
}

static LLVMValueRef is_negative(const struct operands *in, LLVMValueRef value)
{
    return LLVMBuildICmp(in->builder, LLVMIntSLT, value, number(in, 0), "");
}

static LLVMValueRef word_at(const struct operands *in, unsigned first)
{
    return LLVMBuildIntCast2(in->builder, LLVMBuildLShr(in->builder, in->a, number(in, first), ""), LLVMInt32Type(),
                             false, "");
}

static LLVMValueRef count_ones(const struct operands *in)
{
    LLVMValueRef count = const_i32(0);
    for (unsigned first = 0; first < in->bits; first += WORD_BITS)
        count = LLVMBuildAdd(in->builder, count, build_function(in->builder, "ctpop", word_at(in, first), NULL), "");
    return LLVMBuildIntCast2(in->builder, count, in->type, false, "");
}

/* The word that decides is the last one here that is not zero. */
static LLVMValueRef count_zeros(const struct operands *in, bool are_leading)
{
    LLVMBuilderRef builder = in->builder;
    LLVMValueRef count = const_i32(in->bits);
    unsigned words = (in->bits + WORD_BITS - 1) / WORD_BITS;
    for (unsigned i = 0; i < words; i++) {
        unsigned first = WORD_BITS * (are_leading ? i : words - 1 - i);
        LLVMValueRef word = word_at(in, first);
        LLVMValueRef bit =
            build_instruction(builder, are_leading ? "highest_bit" : "lowest_bit", LLVMInt32Type(), &word, 1);
        LLVMValueRef here = are_leading ? LLVMBuildSub(builder, const_i32(in->bits - 1 - first), bit, "")
                                        : LLVMBuildAdd(builder, bit, const_i32(first), "");
        /* The highest bit of zero is -1, which gives the whole width. */
        count =
            are_leading && !i ? here : LLVMBuildSelect(builder, LLVMBuildIsNull(builder, word, ""), count, here, "");
    }
    return LLVMBuildIntCast2(builder, count, in->type, false, "");
}

static LLVMValueRef reverse_bits(const struct operands *in)
{
    LLVMBuilderRef builder = in->builder;
    unsigned room = (unsigned)align_up(in->bits, WORD_BITS);
    LLVMTypeRef type = LLVMIntType(room);
    LLVMValueRef all = LLVMConstNull(type);
    for (unsigned first = 0; first < room; first += WORD_BITS) {
        LLVMValueRef word = build_function(builder, "bitreverse", word_at(in, first), NULL);
        all = LLVMBuildOr(builder, all,
                          LLVMBuildShl(builder, LLVMBuildZExtOrBitCast(builder, word, type, ""),
                                       LLVMConstInt(type, room - WORD_BITS - first, false), ""),
                          "");
    }
    all = LLVMBuildLShr(builder, all, LLVMConstInt(type, room - in->bits, false), "");
    return LLVMBuildTruncOrBitCast(builder, all, in->type, "");
}

static LLVMValueRef reverse_bytes(const struct operands *in)
{
    unsigned count = in->bits / 8;
    LLVMValueRef bytes = LLVMBuildBitCast(in->builder, in->a, LLVMVectorType(LLVMInt8Type(), count), "");
    LLVMValueRef *order = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        order[i] = const_i32(count - 1 - i);
    return LLVMBuildBitCast(in->builder,
                            LLVMBuildShuffleVector(in->builder, bytes, bytes, LLVMConstVector(order, count), ""),
                            in->type, "");
}

/* The far side moves in two steps, since no one shift may be by the whole width. */
static LLVMValueRef shift_funnel(const struct operands *in, bool is_left)
{
    LLVMBuilderRef builder = in->builder;
    LLVMValueRef distance = LLVMGetOperand(in->call, 2), near = is_left ? in->a : in->b, far = is_left ? in->b : in->a;
    LLVMOpcode forth = is_left ? LLVMShl : LLVMLShr, back = is_left ? LLVMLShr : LLVMShl;
    distance = in->bits & (in->bits - 1) ? LLVMBuildURem(builder, distance, number(in, in->bits), "")
                                         : LLVMBuildAnd(builder, distance, number(in, in->bits - 1), "");
    bool takes_one_step = LLVMIsAConstantInt(distance) && !LLVMIsNull(distance);
    if (!takes_one_step)
        far = LLVMBuildBinOp(builder, back, far, number(in, 1), "");
    far = LLVMBuildBinOp(builder, back, far,
                         LLVMBuildSub(builder, number(in, in->bits - !takes_one_step), distance, ""), "");
    return LLVMBuildOr(builder, LLVMBuildBinOp(builder, forth, near, distance, ""), far, "");
}

/* The name is such as "sadd" or "umul". */
static LLVMValueRef build_overflow(const struct operands *in, const char *name, LLVMValueRef *result)
{
    LLVMBuilderRef builder = in->builder;
    bool is_signed = *name == 's', adds = starts_with(name + 1, "add");
    if (starts_with(name + 1, "mul")) {
        LLVMTypeRef wide = LLVMIntType(2 * in->bits);
        LLVMValueRef product = LLVMBuildMul(builder, LLVMBuildIntCast2(builder, in->a, wide, is_signed, ""),
                                            LLVMBuildIntCast2(builder, in->b, wide, is_signed, ""), "");
        *result = LLVMBuildTrunc(builder, product, in->type, "");
        return LLVMBuildICmp(builder, LLVMIntNE, product, LLVMBuildIntCast2(builder, *result, wide, is_signed, ""), "");
    }
    *result = LLVMBuildBinOp(builder, adds ? LLVMAdd : LLVMSub, in->a, in->b, "");
    if (!is_signed)
        return LLVMBuildICmp(builder, LLVMIntULT, adds ? *result : in->a, in->b, "");
    LLVMValueRef other = LLVMBuildXor(builder, adds ? *result : in->a, in->b, "");
    return is_negative(in, LLVMBuildAnd(builder, LLVMBuildXor(builder, *result, in->a, ""), other, ""));
}

static LLVMValueRef saturate(const struct operands *in, const char *name)
{
    LLVMBuilderRef builder = in->builder;
    LLVMValueRef result, overflows = build_overflow(in, name, &result), ones = LLVMConstAllOnes(in->type);
    LLVMValueRef limit = starts_with(name, "uadd") ? ones : number(in, 0);
    if (*name == 's')
        limit = LLVMBuildXor(builder, LLVMBuildLShr(builder, ones, number(in, 1), ""),
                             LLVMBuildAShr(builder, in->a, number(in, in->bits - 1), ""), "");
    return LLVMBuildSelect(builder, overflows, limit, result, "");
}

static LLVMValueRef with_overflow(const struct operands *in, const char *name)
{
    LLVMValueRef result, overflows = build_overflow(in, name, &result);
    LLVMValueRef pair = LLVMBuildInsertValue(in->builder, LLVMGetPoison(LLVMTypeOf(in->call)), result, 0, "");
    return LLVMBuildInsertValue(in->builder, pair, overflows, 1, "");
}

static LLVMValueRef is_below(const struct operands *in, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildICmp(in->builder, *name == 's' ? LLVMIntSLT : LLVMIntULT, a, b, "");
}

static LLVMValueRef lower_ordering(const struct operands *in, const char *name)
{
    LLVMBuilderRef builder = in->builder;
    if (starts_with(name + 1, "cmp."))
        return LLVMBuildSub(builder, LLVMBuildZExt(builder, is_below(in, name, in->b, in->a), LLVMTypeOf(in->call), ""),
                            LLVMBuildZExt(builder, is_below(in, name, in->a, in->b), LLVMTypeOf(in->call), ""), "");
    if (in->bits == WORD_BITS || (*name == 'u' && in->bits > 1 && in->bits < WORD_BITS))
        return NULL;
    if (starts_with(name, "abs."))
        return LLVMBuildSelect(builder, is_negative(in, in->a), LLVMBuildNeg(builder, in->a, ""), in->a, "");
    if (starts_with(name + 1, "min."))
        return LLVMBuildSelect(builder, is_below(in, name, in->a, in->b), in->a, in->b, "");
    if (starts_with(name + 1, "max."))
        return LLVMBuildSelect(builder, is_below(in, name, in->a, in->b), in->b, in->a, "");
    return NULL;
}

LLVMValueRef lower_integer_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, const char *name)
{
    LLVMValueRef a = LLVMGetOperand(call, 0);
    struct operands in = {builder, call, a, LLVMGetOperand(call, 1), LLVMTypeOf(a), LLVMGetIntTypeWidth(LLVMTypeOf(a))};
    if (starts_with(name, "ctpop."))
        return in.bits == WORD_BITS ? NULL : count_ones(&in);
    if (starts_with(name, "bitreverse."))
        return in.bits == WORD_BITS ? NULL : reverse_bits(&in);
    if (starts_with(name, "ctlz.") || starts_with(name, "cttz."))
        return count_zeros(&in, starts_with(name, "ctlz."));
    if (starts_with(name, "bswap."))
        return reverse_bytes(&in);
    if (starts_with(name, "fsh"))
        return shift_funnel(&in, starts_with(name, "fshl."));
    if (strstr(name, ".with.overflow."))
        return with_overflow(&in, name);
    if (starts_with(name + 1, "add.sat.") || starts_with(name + 1, "sub.sat."))
        return saturate(&in, name);
    return starts_with(name, "expect.") ? a : lower_ordering(&in, name);
}
