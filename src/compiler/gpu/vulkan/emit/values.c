#include "compiler/gpu/vulkan/emit/values.h"

#include "compiler/gpu/vulkan/constants.h"

struct scalar integer_of_bits(unsigned bits)
{
    return (struct scalar){0, bits <= WORD_BITS ? KIND_WORD : KIND_LONG, bits};
}

static unsigned room_of(struct scalar integer)
{
    return integer.kind == KIND_WORD ? WORD_BITS : LONG_BITS;
}

static struct scalar real_or_bits(bool is_present, unsigned bits)
{
    return is_present ? (struct scalar){0, KIND_REAL, bits} : integer_of_bits(bits);
}

static void add_integer_parts(part_list *parts, unsigned bits)
{
    unsigned step = bits > LONG_BITS ? WORD_BITS : bits;
    for (unsigned first = 0; first < bits; first += step)
        PUSH(*parts, bits == 1 ? BOOL_SCALAR : integer_of_bits(smaller(step, bits - first)));
}

part_list parts_of_type(const struct emitter *emitter, LLVMTypeRef type)
{
    part_list parts = {0};
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: add_integer_parts(&parts, LLVMGetIntTypeWidth(type)); break;
    case LLVMHalfTypeKind: return one_part(real_or_bits(has_trait(emitter->shader, VULKAN_FLOAT_16), 16));
    case LLVMFloatTypeKind: return one_part(real_or_bits(true, WORD_BITS));
    case LLVMDoubleTypeKind: return one_part(real_or_bits(has_trait(emitter->shader, VULKAN_FLOAT_64), LONG_BITS));
    case LLVMPointerTypeKind:
        return one_part(integer_of_bits(LLVMGetPointerAddressSpace(type) < SPACE_PUSHED ? LONG_BITS : WORD_BITS));
    default:
        for (unsigned i = 0; i < member_count(type); i++)
            append_parts(&parts, parts_of_type(emitter, member_type(type, i)));
    }
    return parts;
}

uint32_t type_id(struct emitter *emitter, struct scalar like)
{
    if (like.kind == KIND_BOOL)
        return write_type(emitter, SpvOpTypeBool, NO_WORDS);
    if (like.kind != KIND_REAL)
        return write_type(emitter, SpvOpTypeInt, WORDS(room_of(like), 0));
    if (like.bits != WORD_BITS)
        require_capability(emitter, like.bits == LONG_BITS ? SpvCapabilityFloat64 : SpvCapabilityFloat16);
    return write_type(emitter, SpvOpTypeFloat, WORDS(like.bits));
}

uint32_t word_type(struct emitter *emitter)
{
    return type_id(emitter, integer_of_bits(WORD_BITS));
}

static uint64_t mask_of(unsigned bits)
{
    return UINT64_MAX >> (LONG_BITS - bits);
}

struct scalar constant_like(struct emitter *emitter, struct scalar like, uint64_t bits)
{
    bits &= mask_of(like.bits);
    uint32_t type = type_id(emitter, like), words[] = {(uint32_t)bits, (uint32_t)(bits >> WORD_BITS)};
    LLVMValueRef key = LLVMConstVector((LLVMValueRef[]){const_i64(type), const_i64(bits)}, 2);
    uint32_t *id = map_get(&emitter->constants, key);
    if (!id) {
        map_put(&emitter->constants, key, id = NEW(uint32_t, 1));
        if (like.kind == KIND_BOOL)
            *id =
                write_result(emitter, &emitter->globals, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, NO_WORDS);
        else
            *id = write_result(emitter, &emitter->globals, SpvOpConstant, type,
                               (struct words){words, like.bits > WORD_BITS ? 2 : 1});
    }
    like.id = *id;
    return like;
}

uint32_t word_id(struct emitter *emitter, uint32_t value)
{
    return constant_like(emitter, integer_of_bits(WORD_BITS), value).id;
}

static part_list parts_of_constant(struct emitter *emitter, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    part_list parts = {0};
    for (unsigned i = 0; i < member_count(type); i++)
        append_parts(&parts, value_of(emitter, member_of(constant, i)));
    if (member_count(type))
        return parts;
    parts = parts_of_type(emitter, type);
    for (unsigned i = 0; i < parts.count; i++) {
        LLVMValueRef number = parts.count > 1 ? bits_of_integer(constant, i * WORD_BITS, WORD_BITS) : constant;
        parts.items[i] = constant_like(emitter, parts.items[i], evaluate(emitter->shader->module, number).number);
    }
    return parts;
}

part_list value_of(struct emitter *emitter, LLVMValueRef value)
{
    part_list *parts = map_get(&emitter->values, value);
    if (!parts) {
        parts = NEW(part_list, 1);
        *parts = parts_of_constant(emitter, value);
        map_put(&emitter->values, value, parts);
    }
    return *parts;
}

struct scalar only_part_of(struct emitter *emitter, LLVMValueRef value)
{
    return value_of(emitter, value).items[0];
}

part_list one_part(struct scalar scalar)
{
    struct scalar *only = NEW(struct scalar, 1);
    *only = scalar;
    return (part_list){only, 1, 1};
}

part_list some_parts(part_list parts, unsigned first, unsigned count)
{
    return (part_list){parts.items + first, count, count};
}

void append_parts(part_list *to, part_list parts)
{
    FOR_EACH (part, parts)
        PUSH(*to, *part);
}

struct scalar emit(struct emitter *emitter, unsigned opcode, struct scalar like, struct words operands)
{
    like.id = write_result(emitter, &emitter->code, opcode, type_id(emitter, like), operands);
    return like;
}

struct scalar emit_binary(struct emitter *emitter, unsigned opcode, struct scalar a, struct scalar b)
{
    return emit(emitter, opcode, a, WORDS(a.id, b.id));
}

struct scalar emit_select(struct emitter *emitter, struct scalar condition, struct scalar a, struct scalar b)
{
    return a.id == b.id ? a : emit(emitter, SpvOpSelect, a, WORDS(condition.id, a.id, b.id));
}

struct scalar clear_excess(struct emitter *emitter, struct scalar integer)
{
    if (integer.bits == room_of(integer))
        return integer;
    return emit_binary(emitter, SpvOpBitwiseAnd, integer, constant_like(emitter, integer, UINT64_MAX));
}

static struct scalar shift_by(struct emitter *emitter, unsigned opcode, struct scalar integer, unsigned distance)
{
    return distance ? emit(emitter, opcode, integer, WORDS(integer.id, word_id(emitter, distance))) : integer;
}

struct scalar extend_sign(struct emitter *emitter, struct scalar integer)
{
    unsigned excess = room_of(integer) - integer.bits;
    integer.bits += excess;
    return shift_by(emitter, SpvOpShiftRightArithmetic, shift_by(emitter, SpvOpShiftLeftLogical, integer, excess),
                    excess);
}

/* A device with halves need not have shorts, so those pass through a word that holds two. */
static uint32_t pair_type(struct emitter *emitter, struct scalar half)
{
    return write_type(emitter, SpvOpTypeVector, WORDS(type_id(emitter, half), 2));
}

struct scalar as_integer(struct emitter *emitter, struct scalar scalar)
{
    struct scalar integer = integer_of_bits(scalar.bits);
    if (scalar.kind == KIND_BOOL)
        return emit_select(emitter, scalar, constant_like(emitter, integer, 1), constant_like(emitter, integer, 0));
    if (scalar.kind != KIND_REAL)
        return scalar;
    if (scalar.bits < WORD_BITS)
        scalar.id = write_result(emitter, &emitter->code, SpvOpCompositeConstruct, pair_type(emitter, scalar),
                                 WORDS(scalar.id, constant_like(emitter, scalar, 0).id));
    return emit(emitter, SpvOpBitcast, integer, WORDS(scalar.id));
}

struct scalar from_integer(struct emitter *emitter, struct scalar integer, struct scalar like)
{
    if (like.kind == KIND_BOOL)
        return emit(emitter, SpvOpINotEqual, like, WORDS(integer.id, word_id(emitter, 0)));
    if (like.kind != KIND_REAL)
        return integer;
    if (like.bits >= WORD_BITS)
        return emit(emitter, SpvOpBitcast, like, WORDS(integer.id));
    uint32_t pair = write_result(emitter, &emitter->code, SpvOpBitcast, pair_type(emitter, like), WORDS(integer.id));
    return emit(emitter, SpvOpCompositeExtract, like, WORDS(pair, 0));
}

/* The part lies `distance` bits above the result's first. */
static struct scalar place_bits(struct emitter *emitter, struct scalar part, int distance, struct scalar result)
{
    bool overhangs = distance + (int)part.bits > (int)result.bits;
    if (distance < 0)
        part = shift_by(emitter, SpvOpShiftRightLogical, part, (unsigned)-distance);
    result.id = part.kind == result.kind ? part.id : emit(emitter, SpvOpUConvert, result, WORDS(part.id)).id;
    if (distance > 0)
        result = shift_by(emitter, SpvOpShiftLeftLogical, result, (unsigned)distance);
    return overhangs ? clear_excess(emitter, result) : result;
}

static struct scalar take_bits(struct emitter *emitter, part_list parts, int first, struct scalar like)
{
    struct scalar result = integer_of_bits(like.bits);
    int distance = -first;
    FOR_EACH (part, parts) {
        if (!distance && part->bits == like.bits && part->kind == like.kind)
            return *part;
        if (distance < (int)like.bits && distance + (int)part->bits > 0) {
            struct scalar piece = place_bits(emitter, as_integer(emitter, *part), distance, result);
            result = result.id ? emit_binary(emitter, SpvOpBitwiseOr, result, piece) : piece;
        }
        distance += (int)part->bits;
    }
    return result.id ? from_integer(emitter, result, like) : constant_like(emitter, like, 0);
}

part_list regroup(struct emitter *emitter, part_list parts, int first, part_list shape)
{
    part_list result = {0};
    FOR_EACH (like, shape) {
        PUSH(result, take_bits(emitter, parts, first, *like));
        first += (int)like->bits;
    }
    return result;
}
