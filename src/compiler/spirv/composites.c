/* Taking vectors, arrays and structures apart, and putting them together. */
#include "compiler/spirv/builtins.h"

/* OpCopyLogical needs an instruction for each scalar, where one structure is packed and the other is not. */
enum { MOST_REPACKED_SCALARS = 1 << 12 };

static LLVMValueRef extract(struct reader *r, const struct type *type, LLVMValueRef whole, uint32_t index)
{
    part_of(r, type, index);
    return type->kind == SpvOpTypeVector ? component_of(r, whole, index)
                                         : LLVMBuildExtractValue(r->builder, whole, index, "");
}

static LLVMValueRef insert(struct reader *r, const struct type *type, LLVMValueRef whole, uint32_t index,
                           LLVMValueRef part)
{
    require(r, part_of(r, type, index)->llvm == LLVMTypeOf(part), "a part has the wrong type");
    /* Otherwise the builder makes a whole new constant for each constant part, which takes quadratic time. */
    if (type->length > LONGEST_VECTOR && r->function && LLVMIsAConstant(whole))
        whole = LLVMBuildFreeze(r->builder, whole, "");
    return type->kind == SpvOpTypeVector ? with_component(r, type->llvm, whole, index, part)
                                         : LLVMBuildInsertValue(r->builder, whole, part, index, "");
}

static LLVMValueRef extract_by_path(struct reader *r)
{
    const struct type *type = type_at(r, 0);
    LLVMValueRef value = value_at(r, 0);
    for (unsigned i = 1; i < r->at->count; i++) {
        value = extract(r, type, value, word_at(r, i));
        type = part_of(r, type, word_at(r, i));
    }
    return value;
}

static LLVMValueRef insert_by_path(struct reader *r, const struct type *type, LLVMValueRef whole, unsigned operand)
{
    uint32_t index = word_at(r, operand);
    LLVMValueRef part = operand + 1 == r->at->count
                            ? value_at(r, 0)
                            : insert_by_path(r, part_of(r, type, index), extract(r, type, whole, index), operand + 1);
    return insert(r, type, whole, index, part);
}

static LLVMValueRef construct(struct reader *r)
{
    const struct type *type = result_type(r);
    require(r, type->scalars, "the result's type has no size");
    LLVMValueRef whole = LLVMGetUndef(type->llvm);
    uint32_t filled = 0;
    for (unsigned i = 0; i < r->at->count; i++) {
        LLVMValueRef part = value_at(r, i);
        if (type->kind != SpvOpTypeVector)
            whole = insert(r, type, whole, filled++, part);
        for (unsigned k = 0; type->kind == SpvOpTypeVector && k < component_count(LLVMTypeOf(part)); k++)
            whole = insert(r, type, whole, filled++, component_of(r, part, k));
    }
    require(r, filled == type->length, "a composite has the wrong number of parts");
    return whole;
}

static LLVMValueRef copy_logically(struct reader *r, const struct type *from, LLVMValueRef value, const struct type *to)
{
    if (from->llvm == to->llvm)
        return value;
    require(r, from->kind == to->kind && from->length && from->length == to->length, "the types do not match");
    if (from->scalars > MOST_REPACKED_SCALARS)
        unsupported(r, "a copy of more than 4096 values between packed and unpacked structures");
    LLVMValueRef copy = LLVMGetUndef(to->llvm);
    for (uint32_t i = 0; i < from->length; i++)
        copy = insert(r, to, copy, i,
                      copy_logically(r, part_of(r, from, i), extract(r, from, value, i), part_of(r, to, i)));
    return copy;
}

static LLVMValueRef vector_at(struct reader *r, unsigned index)
{
    require(r, type_at(r, index)->kind == SpvOpTypeVector, "an operand is no vector");
    return value_at(r, index);
}

static LLVMValueRef build_shuffle(struct reader *r, LLVMValueRef first, LLVMValueRef second, const uint32_t *indices,
                                  unsigned count)
{
    LLVMValueRef *mask = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        mask[i] = indices[i] == UINT32_MAX ? LLVMGetPoison(LLVMInt32Type()) : const_i32(indices[i]);
    return LLVMBuildShuffleVector(r->builder, first, second, LLVMConstVector(mask, count), "");
}

static LLVMValueRef lengthen(struct reader *r, LLVMValueRef vector, unsigned length)
{
    unsigned count = component_count(LLVMTypeOf(vector));
    if (count == length)
        return vector;
    uint32_t *indices = NEW(uint32_t, length);
    for (unsigned i = 0; i < length; i++)
        indices[i] = i < count ? i : UINT32_MAX;
    return build_shuffle(r, vector, LLVMGetPoison(LLVMTypeOf(vector)), indices, length);
}

/* LLVM shuffles only two vectors of one length. */
static LLVMValueRef shuffle(struct reader *r)
{
    LLVMValueRef first = vector_at(r, 0), second = vector_at(r, 1);
    require(r, type_at(r, 0)->element->llvm == type_at(r, 1)->element->llvm, "the vectors' components differ");
    unsigned first_count = component_count(LLVMTypeOf(first)), second_count = component_count(LLVMTypeOf(second));
    unsigned length = first_count > second_count ? first_count : second_count, count = r->at->count - 2;
    require(r, count, "no component is chosen");
    uint32_t *indices = NEW(uint32_t, count);
    for (unsigned i = 0; i < count; i++) {
        uint32_t index = word_at(r, 2 + i);
        require(r, index == UINT32_MAX || index < first_count + second_count, "an index names no component");
        indices[i] = index == UINT32_MAX || index < first_count ? index : index - first_count + length;
    }
    return build_shuffle(r, lengthen(r, first, length), lengthen(r, second, length), indices, count);
}

static LLVMValueRef insert_anywhere(struct reader *r)
{
    LLVMValueRef vector = vector_at(r, 0);
    return LLVMBuildInsertElement(r->builder, vector, typed_at(r, 1, element_type(LLVMTypeOf(vector))),
                                  integer_at(r, 2), "");
}

LLVMValueRef build_composite_operation(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpCompositeExtract: return extract_by_path(r);
    case SpvOpCompositeInsert: return insert_by_path(r, type_at(r, 1), value_at(r, 1), 2);
    case SpvOpCompositeConstruct: return construct(r);
    case SpvOpCopyLogical: return copy_logically(r, type_at(r, 0), value_at(r, 0), result_type(r));
    case SpvOpCopyObject:
    case SpvOpExpectKHR: return value_at(r, 0);
    case SpvOpVectorShuffle: return shuffle(r);
    case SpvOpVectorExtractDynamic: return LLVMBuildExtractElement(r->builder, vector_at(r, 0), integer_at(r, 1), "");
    case SpvOpVectorInsertDynamic: return insert_anywhere(r);
    default: return NULL;
    }
}
