/* Arithmetic on integers of any width. */
#include "compiler/gpu/vulkan/emit/operations.h"

#include "compiler/support/fail.h"

static struct scalar with_bits(struct scalar scalar, unsigned bits)
{
    scalar.bits = bits;
    return scalar;
}

/* Vulkan leaves the remainder of a negative number undefined. */
static struct scalar divide_signed(struct emitter *emitter, bool takes_remainder, struct scalar a, struct scalar b)
{
    struct scalar dividend = extend_sign(emitter, a), divisor = extend_sign(emitter, b);
    struct scalar result = emit_binary(emitter, SpvOpSDiv, dividend, divisor);
    if (takes_remainder)
        result = emit_binary(emitter, SpvOpISub, dividend, emit_binary(emitter, SpvOpIMul, result, divisor));
    return with_bits(result, a.bits);
}

static struct scalar operate_on_numbers(struct emitter *emitter, LLVMOpcode opcode, struct scalar a, struct scalar b)
{
    struct scalar result;
    switch (opcode) {
    case LLVMAnd: return emit_binary(emitter, SpvOpBitwiseAnd, a, b);
    case LLVMOr: return emit_binary(emitter, SpvOpBitwiseOr, a, b);
    case LLVMXor: return emit_binary(emitter, SpvOpBitwiseXor, a, b);
    case LLVMUDiv: return emit_binary(emitter, SpvOpUDiv, a, b);
    case LLVMURem: return emit_binary(emitter, SpvOpUMod, a, b);
    case LLVMLShr: return emit_binary(emitter, SpvOpShiftRightLogical, a, b);
    case LLVMAdd: result = emit_binary(emitter, SpvOpIAdd, a, b); break;
    case LLVMSub: result = emit_binary(emitter, SpvOpISub, a, b); break;
    case LLVMMul: result = emit_binary(emitter, SpvOpIMul, a, b); break;
    case LLVMShl: result = emit_binary(emitter, SpvOpShiftLeftLogical, a, b); break;
    case LLVMAShr:
        result = with_bits(emit_binary(emitter, SpvOpShiftRightArithmetic, extend_sign(emitter, a), b), a.bits);
        break;
    default: result = divide_signed(emitter, opcode == LLVMSRem, a, b);
    }
    return clear_excess(emitter, result);
}

static struct scalar operate(struct emitter *emitter, LLVMOpcode opcode, struct scalar a, struct scalar b)
{
    if (a.kind == KIND_BOOL && (opcode == LLVMAnd || opcode == LLVMOr))
        return emit_binary(emitter, opcode == LLVMAnd ? SpvOpLogicalAnd : SpvOpLogicalOr, a, b);
    if (a.kind == KIND_BOOL && opcode == LLVMXor)
        return emit_binary(emitter, SpvOpLogicalNotEqual, a, b);
    return from_integer(emitter, operate_on_numbers(emitter, opcode, as_integer(emitter, a), as_integer(emitter, b)),
                        a);
}

static struct scalar as_long(struct emitter *emitter, struct scalar word)
{
    return emit(emitter, SpvOpUConvert, integer_of_bits(LONG_BITS), WORDS(word.id));
}

/* Returns the low word of a sum, and leaves what is carried. */
static struct scalar split_carry(struct emitter *emitter, struct scalar *sum, struct scalar like)
{
    struct scalar low = clear_excess(emitter, emit(emitter, SpvOpUConvert, like, WORDS(sum->id)));
    *sum = emit(emitter, SpvOpShiftRightLogical, *sum, WORDS(sum->id, word_id(emitter, WORD_BITS)));
    return low;
}

static part_list add_words(struct emitter *emitter, part_list a, part_list b, bool subtracts)
{
    part_list result = {0};
    struct scalar sum = constant_like(emitter, integer_of_bits(LONG_BITS), subtracts);
    for (unsigned i = 0; i < a.count; i++) {
        struct scalar addend = subtracts ? emit(emitter, SpvOpNot, b.items[i], WORDS(b.items[i].id)) : b.items[i];
        sum = emit_binary(emitter, SpvOpIAdd, sum, as_long(emitter, a.items[i]));
        sum = emit_binary(emitter, SpvOpIAdd, sum, as_long(emitter, addend));
        PUSH(result, split_carry(emitter, &sum, a.items[i]));
    }
    return result;
}

static part_list multiply_words(struct emitter *emitter, part_list a, part_list b)
{
    part_list result = regroup(emitter, (part_list){0}, 0, a);
    uint32_t zero = word_id(emitter, 0);
    for (unsigned i = 0; i < a.count; i++) {
        struct scalar sum = constant_like(emitter, integer_of_bits(LONG_BITS), 0);
        for (unsigned k = 0; a.items[i].id != zero && i + k < a.count; k++) {
            if (b.items[k].id != zero)
                sum = emit_binary(
                    emitter, SpvOpIAdd, sum,
                    emit_binary(emitter, SpvOpIMul, as_long(emitter, a.items[i]), as_long(emitter, b.items[k])));
            sum = emit_binary(emitter, SpvOpIAdd, sum, as_long(emitter, result.items[i + k]));
            result.items[i + k] = split_carry(emitter, &sum, a.items[i + k]);
        }
    }
    return result;
}

static unsigned width_of(part_list parts)
{
    unsigned bits = 0;
    FOR_EACH (part, parts)
        bits += part->bits;
    return bits;
}

/* The integer, and then at least `bits` copies of its sign. */
static part_list followed_by_sign(struct emitter *emitter, part_list a, unsigned bits)
{
    struct scalar top = extend_sign(emitter, as_integer(emitter, a.items[a.count - 1]));
    part_list extended = {0};
    append_parts(&extended, some_parts(a, 0, a.count - 1));
    PUSH(extended, top);
    struct scalar sign = emit(emitter, SpvOpShiftRightArithmetic, top, WORDS(top.id, word_id(emitter, top.bits - 1)));
    for (unsigned added = 0; added < bits; added += sign.bits)
        PUSH(extended, sign);
    return extended;
}

part_list emit_sign_extension(struct emitter *emitter, part_list a, part_list shape)
{
    if (shape.count > 1)
        return regroup(emitter, followed_by_sign(emitter, a, width_of(shape)), 0, shape);
    struct scalar result = extend_sign(emitter, as_integer(emitter, a.items[0])), like = shape.items[0];
    if (result.kind != like.kind)
        result = emit(emitter, SpvOpSConvert, like, WORDS(result.id));
    return one_part(clear_excess(emitter, with_bits(result, like.bits)));
}

part_list emit_constant_shift(struct emitter *emitter, LLVMOpcode opcode, part_list a, unsigned distance)
{
    return regroup(emitter, opcode == LLVMAShr ? followed_by_sign(emitter, a, distance) : a,
                   opcode == LLVMShl ? -(int)distance : (int)distance, a);
}

static part_list shift_words(struct emitter *emitter, LLVMOpcode opcode, part_list a, struct scalar distance)
{
    for (unsigned step = 1; step < width_of(a); step *= 2) {
        struct scalar bit = emit_binary(emitter, SpvOpBitwiseAnd, distance, constant_like(emitter, distance, step));
        struct scalar moves = from_integer(emitter, bit, BOOL_SCALAR);
        part_list moved = emit_constant_shift(emitter, opcode, a, step);
        for (unsigned i = 0; i < a.count; i++)
            moved.items[i] = emit_select(emitter, moves, moved.items[i], a.items[i]);
        a = moved;
    }
    return a;
}

part_list emit_integer_operation(struct emitter *emitter, LLVMOpcode opcode, part_list a, part_list b)
{
    part_list result = {0};
    if (a.count == 1 || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) {
        for (unsigned i = 0; i < a.count; i++)
            PUSH(result, operate(emitter, opcode, a.items[i], b.items[i]));
        return result;
    }
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub: return add_words(emitter, a, b, opcode == LLVMSub);
    case LLVMMul: return multiply_words(emitter, a, b);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shift_words(emitter, opcode, a, b.items[0]);
    default: fail("Vulkan cannot divide integers of %u bits", width_of(a));
    }
}

static struct scalar compare(struct emitter *emitter, LLVMIntPredicate predicate, struct scalar a, struct scalar b)
{
    static const unsigned opcodes[] = {[LLVMIntEQ] = SpvOpIEqual,        [LLVMIntNE] = SpvOpINotEqual,
                                       [LLVMIntUGT] = SpvOpUGreaterThan, [LLVMIntUGE] = SpvOpUGreaterThanEqual,
                                       [LLVMIntULT] = SpvOpULessThan,    [LLVMIntULE] = SpvOpULessThanEqual,
                                       [LLVMIntSGT] = SpvOpSGreaterThan, [LLVMIntSGE] = SpvOpSGreaterThanEqual,
                                       [LLVMIntSLT] = SpvOpSLessThan,    [LLVMIntSLE] = SpvOpSLessThanEqual};
    a = as_integer(emitter, a);
    b = as_integer(emitter, b);
    if (predicate >= LLVMIntSGT) {
        a = extend_sign(emitter, a);
        b = extend_sign(emitter, b);
    }
    return emit(emitter, opcodes[predicate], BOOL_SCALAR, WORDS(a.id, b.id));
}

/* The highest word that differs decides. Only the top one has a sign. */
struct scalar emit_integer_comparison(struct emitter *emitter, LLVMIntPredicate predicate, part_list a, part_list b)
{
    LLVMIntPredicate lower = predicate >= LLVMIntSGT ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    struct scalar result = {0};
    for (unsigned i = 0; i < a.count; i++) {
        struct scalar here = compare(emitter, i + 1 < a.count ? lower : predicate, a.items[i], b.items[i]);
        result = i ? emit_select(emitter, compare(emitter, LLVMIntEQ, a.items[i], b.items[i]), result, here) : here;
    }
    return result;
}
