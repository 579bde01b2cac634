#include "compiler/analysis/shape.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/window_start.h"

#include <stdlib.h>

enum { MAX_CONDITION_DEPTH = 8 };

/* A packet with a stride below this cannot reach from an object down to address 0. */
enum { NEAR_STRIDE = 1024 };

/* Strides below this cannot carry a packet all the way round a 64-bit integer. */
#define SMALL_STRIDE ((int64_t)1 << 40)

static const struct derivation no_rule = {.shape = {.kind = SHAPE_VARYING}};

struct shape strided_shape(int64_t stride)
{
    return (struct shape){.kind = SHAPE_LINEAR, .stride = stride, .never_wraps = true};
}

bool has_stride(struct shape shape, int64_t stride)
{
    return shape.kind == SHAPE_LINEAR && !shape.stride_is_dynamic && shape.stride == stride;
}

bool is_uniform(struct shape shape)
{
    return has_stride(shape, 0) && shape.certainty == CERTAIN;
}

bool same_shape(struct shape a, struct shape b)
{
    return a.kind == b.kind && a.certainty == b.certainty && a.stride == b.stride &&
           a.stride_is_dynamic == b.stride_is_dynamic && a.never_wraps == b.never_wraps;
}

static struct shape at_most(struct shape shape, enum certainty certainty)
{
    if (shape.certainty < certainty)
        shape.certainty = certainty;
    return shape;
}

/* A linear value computed from two others. */
static struct shape combine(struct shape a, struct shape b, uint64_t stride, bool dynamic)
{
    a.stride_is_dynamic |= b.stride_is_dynamic || dynamic;
    a.stride = a.stride_is_dynamic ? 0 : (int64_t)stride;
    a.never_wraps &= b.never_wraps;
    return at_most(a, b.certainty);
}

struct shape join_shapes(struct shape a, struct shape b)
{
    if (a.kind == SHAPE_UNKNOWN_YET || b.kind == SHAPE_VARYING)
        return b;
    if (b.kind == SHAPE_UNKNOWN_YET || a.kind == SHAPE_VARYING)
        return a;
    return combine(a, b, (uint64_t)a.stride, a.stride != b.stride);
}

/* 0 for a type that cannot have a stride. */
static unsigned linear_bits(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return 64;
    unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return bits == 8 || bits == 16 || bits == 32 || bits == 64 ? bits : 0;
}

static int64_t sign_extend(int64_t value, unsigned bits)
{
    unsigned spare = (64 - bits) % 64;
    return (int64_t)((uint64_t)value << spare) >> spare;
}

static struct shape operand_shape(const struct divergence *divergence, LLVMValueRef instruction, unsigned i)
{
    return shape_of(divergence, LLVMGetOperand(instruction, i));
}

static struct derivation derive_scale(LLVMValueRef instruction, const struct shape operands[2])
{
    bool shifts = LLVMGetInstructionOpcode(instruction) == LLVMShl;
    unsigned moving = !has_stride(operands[1], 0);
    if (!has_stride(operands[!moving], 0) || (shifts && moving))
        return no_rule;
    LLVMValueRef factor = LLVMIsAConstantInt(LLVMGetOperand(instruction, !moving));
    uint64_t by = factor ? (uint64_t)LLVMConstIntGetSExtValue(factor) : 0;
    struct shape shape =
        combine(operands[0], operands[1], (uint64_t)operands[moving].stride * (shifts ? 1ull << by % 64 : by),
                !factor && !has_stride(operands[moving], 0));
    shape.never_wraps &= LLVMGetNSW(instruction);
    return (struct derivation){RULE_SCALE, shape, .moving = moving};
}

static struct derivation derive_extension(LLVMValueRef instruction, struct shape shape)
{
    bool is_signed = LLVMIsASExtInst(instruction) || LLVMGetNNeg(instruction);
    if (!is_signed || !shape.never_wraps) {
        unsigned bits = linear_bits(LLVMGetOperand(instruction, 0));
        shape.stride = sign_extend(shape.stride, bits);
        shape = at_most(shape, bits == 32 ? IN_LOW_WORD : UNLESS_WRAPPING);
    }
    shape.never_wraps = true;
    return (struct derivation){RULE_EXTEND, shape, .is_signed = is_signed};
}

static struct derivation derive_offset(const struct divergence *divergence, LLVMValueRef instruction)
{
    struct shape shape = operand_shape(divergence, instruction, 0);
    struct offset offset = offset_of(instruction);
    FOR_EACH (term, offset.terms) {
        struct shape index = shape_of(divergence, term->index);
        if (index.kind != SHAPE_LINEAR || !index.never_wraps)
            return no_rule;
        shape = combine(shape, index, (uint64_t)shape.stride + (uint64_t)index.stride * term->scale, false);
    }
    return shape.kind == SHAPE_LINEAR ? (struct derivation){.rule = RULE_OFFSET, .shape = shape} : no_rule;
}

static struct derivation derive_select(const struct divergence *divergence, LLVMValueRef select)
{
    struct shape yes = operand_shape(divergence, select, 1), no = operand_shape(divergence, select, 2);
    if (yes.kind != SHAPE_LINEAR || no.kind != SHAPE_LINEAR)
        return no_rule;
    if (is_uniform(operand_shape(divergence, select, 0)))
        return (struct derivation){.rule = RULE_SELECT, .shape = join_shapes(yes, no)};
    if (!tests_position(divergence, LLVMGetOperand(select, 0)))
        return no_rule;
    if (has_stride(no, yes.stride) && !yes.stride_is_dynamic)
        return (struct derivation){.rule = RULE_SELECT, .shape = at_most(join_shapes(yes, no), AWAY_FROM_EDGES)};
    /* The other side is then a border's constant, or its mirror image. */
    unsigned moving = has_stride(yes, 0) || (yes.stride < 0 && no.stride > 0) ? 2 : 1;
    struct shape other = moving == 1 ? no : yes;
    if (!has_stride(other, 0) && !(other.stride < 0 && (moving == 1 ? yes : no).stride > 0))
        return no_rule;
    if (has_stride(other, 0) && usually_starts_alike(divergence, select, LLVMGetOperand(select, moving)))
        moving = 3 - moving;
    return (struct derivation){RULE_SELECT_ONE_SIDE, at_most(moving == 1 ? yes : no, AWAY_FROM_EDGES),
                               .moving = moving};
}

/* A rule for an index with a small constant stride and a uniform second operand. `span` is the distance between the
 * rule's edges, when that is constant. */
static struct derivation guess(const struct divergence *divergence, LLVMValueRef instruction, enum linear_rule rule,
                               bool is_signed, uint64_t span)
{
    unsigned moving =
        (rule == RULE_CLAMP || rule == RULE_LOW_BITS) && is_uniform(operand_shape(divergence, instruction, 0));
    struct shape shape = at_most(operand_shape(divergence, instruction, moving), AWAY_FROM_EDGES);
    shape.stride = sign_extend(shape.stride, linear_bits(instruction));
    if (!is_uniform(operand_shape(divergence, instruction, !moving)) || shape.stride_is_dynamic || !shape.stride ||
        shape.stride <= -SMALL_STRIDE || shape.stride >= SMALL_STRIDE)
        return no_rule;
    uint64_t period = span / (uint64_t)llabs(shape.stride);
    if (span && period < divergence->options.width)
        return no_rule;
    shape.never_wraps = is_signed;
    if (rule == RULE_CLAMP && usually_starts_alike(divergence, instruction, LLVMGetOperand(instruction, moving)))
        rule = RULE_QUOTIENT; /* which also asks that both ends give one result */
    if (rule == RULE_QUOTIENT || rule == RULE_HIGH_BITS)
        shape.stride = 0;
    return (struct derivation){rule, shape, moving, is_signed, period};
}

/* For a mask whose lowest bit is clear. */
static struct derivation derive_rounding(const struct divergence *divergence, LLVMValueRef instruction, uint64_t mask)
{
    uint64_t lowest = mask & -mask,
             stride = (uint64_t)llabs(operand_shape(divergence, instruction, 0).stride % SMALL_STRIDE);
    if (mask == lowest) /* A test of one bit is no index, and its period should not narrow the packet. */
        return no_rule;
    if (stride % lowest)
        return guess(divergence, instruction, RULE_HIGH_BITS, false, lowest);
    uint64_t filled = mask | (lowest - 1);
    return guess(divergence, instruction, RULE_LOW_BITS, false, (filled + 1) & ~filled);
}

static struct derivation derive_division(const struct divergence *divergence, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    uint64_t by = constant ? LLVMConstIntGetZExtValue(constant) : 0;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr;
    if (opcode == LLVMAnd && constant && !(by & 1)) /* which rounds down, unless the stride never sets those bits */
        return derive_rounding(divergence, instruction, by);
    if (opcode == LLVMAnd) /* the carry out of the mask's trailing ones is the edge */
        return guess(divergence, instruction, RULE_LOW_BITS, false, constant ? (by + 1) & ~by : 0);
    if (opcode == LLVMSRem || opcode == LLVMURem)
        return guess(divergence, instruction, RULE_REMAINDER, is_signed, by);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return guess(divergence, instruction, RULE_QUOTIENT, is_signed, by);
    if (!constant || by >= linear_bits(instruction))
        return no_rule;

    struct shape shape = operand_shape(divergence, instruction, 0);
    int64_t stride = sign_extend(shape.stride, linear_bits(instruction));
    if (!stride || stride <= -SMALL_STRIDE || stride >= SMALL_STRIDE || (uint64_t)stride % (1ull << by))
        return guess(divergence, instruction, RULE_QUOTIENT, is_signed, 1ull << by);
    shape.stride = stride >> by;
    shape.never_wraps = is_signed;
    return (struct derivation){RULE_SHIFT_RIGHT, at_most(shape, UNLESS_WRAPPING), .is_signed = is_signed};
}

bool is_min_or_max(LLVMValueRef instruction)
{
    return calls(instruction, "llvm.smin.") || calls(instruction, "llvm.smax.") || calls(instruction, "llvm.umin.") ||
           calls(instruction, "llvm.umax.");
}

static struct derivation derive_binary(const struct divergence *divergence, LLVMValueRef instruction)
{
    struct shape operands[] = {operand_shape(divergence, instruction, 0), operand_shape(divergence, instruction, 1)};
    if (operands[0].kind != SHAPE_LINEAR || operands[1].kind != SHAPE_LINEAR)
        return no_rule;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    uint64_t left = (uint64_t)operands[0].stride, right = (uint64_t)operands[1].stride;
    if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(instruction))) {
        struct shape shape = combine(operands[0], operands[1], opcode == LLVMSub ? left - right : left + right, false);
        shape.never_wraps &= opcode == LLVMOr || LLVMGetNSW(instruction);
        return (struct derivation){.rule = opcode == LLVMSub ? RULE_SUBTRACT : RULE_ADD, .shape = shape};
    }
    if (opcode == LLVMMul || opcode == LLVMShl)
        return derive_scale(instruction, operands);

    if (has_stride(operands[0], 0) && has_stride(operands[1], 0) &&
        (!is_integer_division(instruction) || is_uniform(operands[1]))) {
        struct shape shape = at_most(combine(operands[0], operands[1], 0, false), UNLESS_WRAPPING);
        shape.never_wraps = true;
        return (struct derivation){.rule = RULE_ALL_LANES_ALIKE, .shape = shape};
    }
    LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    if (opcode == LLVMXor && constant && LLVMConstIntGetSExtValue(constant) == -1)
        return (struct derivation){.rule = RULE_INVERT, .shape = combine(operands[0], operands[1], -left, false)};
    if (opcode == LLVMCall)
        return guess(divergence, instruction, RULE_CLAMP, calls(instruction, "llvm.s"), 0);
    if (opcode == LLVMOr) /* Most are sums: LLVM makes those, and may then forget that their bits are apart. */
        return constant ? no_rule : guess(divergence, instruction, RULE_LOW_BITS, false, 0);
    return opcode == LLVMXor ? no_rule : derive_division(divergence, instruction);
}

static struct derivation derive_cast(LLVMValueRef instruction, struct shape shape)
{
    unsigned from = linear_bits(LLVMGetOperand(instruction, 0));
    if (!from || shape.kind != SHAPE_LINEAR)
        return no_rule;
    if (LLVMIsASExtInst(instruction) || LLVMIsAZExtInst(instruction))
        return derive_extension(instruction, shape);
    if (LLVMIsATruncInst(instruction))
        shape.never_wraps &= LLVMGetNSW(instruction);
    else if (from != linear_bits(instruction))
        return no_rule;
    else if (LLVMIsAFreezeInst(instruction)) /* which makes an overflow harmless, and so possible */
        shape.never_wraps = false;
    return (struct derivation){.rule = RULE_CONVERT, .shape = shape};
}

static struct derivation derive_slope(const struct divergence *divergence, LLVMValueRef call)
{
    bool is_signed = calls(call, "llvm.abs.") || calls(call, "llvm.sadd.sat.") || calls(call, "llvm.ssub.sat.");
    if ((!is_signed && !calls(call, "llvm.uadd.sat.") && !calls(call, "llvm.usub.sat.")) ||
        operand_shape(divergence, call, 0).kind != SHAPE_LINEAR)
        return no_rule;
    return guess(divergence, call, RULE_SLOPE, is_signed, 0);
}

/* LLVM makes `x < last ? x + 1 : x` a sum with the test. */
static bool extends_test_of_position(const struct divergence *divergence, LLVMValueRef instruction)
{
    return (LLVMIsAZExtInst(instruction) || LLVMIsASExtInst(instruction)) &&
           LLVMTypeOf(LLVMGetOperand(instruction, 0)) == LLVMInt1Type() &&
           tests_position(divergence, LLVMGetOperand(instruction, 0));
}

struct derivation derive_shape(const struct divergence *divergence, LLVMValueRef instruction)
{
    if (!divergence->options.width || !linear_bits(instruction))
        return no_rule;
    struct derivation derivation = no_rule;
    if (LLVMIsABinaryOperator(instruction) || is_min_or_max(instruction))
        derivation = derive_binary(divergence, instruction);
    else if (LLVMIsACallInst(instruction))
        derivation = derive_slope(divergence, instruction);
    else if (extends_test_of_position(divergence, instruction))
        derivation = (struct derivation){.rule = RULE_TEST, .shape = at_most(UNIFORM_SHAPE, AWAY_FROM_EDGES)};
    else if (LLVMIsACastInst(instruction) || LLVMIsAFreezeInst(instruction))
        derivation = derive_cast(instruction, operand_shape(divergence, instruction, 0));
    else if (LLVMIsAGetElementPtrInst(instruction))
        derivation = derive_offset(divergence, instruction);
    else if (LLVMIsASelectInst(instruction))
        derivation = derive_select(divergence, instruction);
    if (derivation.rule == RULE_NONE)
        return no_rule;
    derivation.shape.never_wraps |= linear_bits(instruction) == 64;
    /* Strides that cancel leave a uniform value, but one that no scalar instruction computes. */
    if (is_uniform(derivation.shape))
        derivation.shape.certainty = UNLESS_WRAPPING;
    return derivation;
}

static bool tests_position_within(const struct divergence *divergence, LLVMValueRef condition, unsigned depth)
{
    if (is_uniform(shape_of(divergence, condition)))
        return true;
    if (LLVMIsAICmpInst(condition))
        return operand_shape(divergence, condition, 0).kind == SHAPE_LINEAR &&
               operand_shape(divergence, condition, 1).kind == SHAPE_LINEAR;
    if (!depth || !(LLVMIsABinaryOperator(condition) || LLVMIsASelectInst(condition) || LLVMIsAFreezeInst(condition)))
        return false;
    for (unsigned i = 0; i < operand_count(condition); i++)
        if (!tests_position_within(divergence, LLVMGetOperand(condition, i), depth - 1))
            return false;
    return true;
}

bool tests_position(const struct divergence *divergence, LLVMValueRef condition)
{
    return tests_position_within(divergence, condition, MAX_CONDITION_DEPTH);
}

bool compares_in_step(const struct divergence *divergence, LLVMValueRef condition)
{
    if (!LLVMIsAICmpInst(condition))
        return false;
    struct shape left = operand_shape(divergence, condition, 0), right = operand_shape(divergence, condition, 1);
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(condition, 0))) == LLVMPointerTypeKind;
    return left.stride && left.stride > -NEAR_STRIDE && left.stride < NEAR_STRIDE && has_stride(left, left.stride) &&
           has_stride(right, left.stride) && (!is_pointer || (left.certainty == CERTAIN && right.certainty == CERTAIN));
}

bool is_always_unanimous(const struct divergence *divergence, LLVMValueRef condition)
{
    if (!compares_in_step(divergence, condition))
        return false;
    struct shape both = join_shapes(operand_shape(divergence, condition, 0), operand_shape(divergence, condition, 1));
    LLVMValueRef left = LLVMGetOperand(condition, 0);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
    bool is_exact =
        (predicate >= LLVMIntSGT || LLVMGetICmpSameSign(condition)) && both.never_wraps && linear_bits(left) < 64;
    return both.certainty == CERTAIN &&
           (predicate <= LLVMIntNE || is_exact || LLVMGetTypeKind(LLVMTypeOf(left)) == LLVMPointerTypeKind);
}
