/* Widened types, and each value's forms. */
#include "compiler/vectorize/widener.h"

#include "abi/cpu_level.h"

/* A vector that is rebuilt at its uses is kept for the rest of the block that built it. */
struct definition {
    struct forms forms;
    LLVMValueRef rebuilt;
    LLVMBasicBlockRef rebuilt_in;
};

unsigned part_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength(type);
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    default: return 0;
    }
}

LLVMTypeRef part_type(LLVMTypeRef type, unsigned i)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type);
}

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

LLVMValueRef scalar_part(struct widener *w, LLVMValueRef value, unsigned i)
{
    return is_vector(value) ? LLVMBuildExtractElement(w->builder, value, const_i32(i), "")
                            : LLVMBuildExtractValue(w->builder, value, i, "");
}

LLVMValueRef with_scalar_part(struct widener *w, LLVMValueRef whole, LLVMValueRef part, unsigned i)
{
    return is_vector(whole) ? LLVMBuildInsertElement(w->builder, whole, part, const_i32(i), "")
                            : LLVMBuildInsertValue(w->builder, whole, part, i, "");
}

LLVMTypeRef wide_type(const struct widener *w, LLVMTypeRef type)
{
    unsigned count = part_count(type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return type;
    case LLVMVectorTypeKind:
    case LLVMArrayTypeKind: return LLVMArrayType2(wide_type(w, LLVMGetElementType(type)), count);
    case LLVMStructTypeKind: {
        LLVMTypeRef *parts = NEW(LLVMTypeRef, count);
        for (unsigned i = 0; i < count; i++)
            parts[i] = wide_type(w, part_type(type, i));
        return LLVMStructType(parts, count, false);
    }
    default: return LLVMVectorType(type, w->options.width);
    }
}

LLVMValueRef splat(struct widener *w, LLVMValueRef scalar)
{
    LLVMTypeRef type = LLVMTypeOf(scalar);
    LLVMValueRef wide = LLVMGetPoison(wide_type(w, type));
    if (is_vector(wide))
        return build_splat(w->builder, scalar, w->options.width);
    for (unsigned i = 0; i < part_count(type); i++)
        wide = LLVMBuildInsertValue(w->builder, wide, splat(w, scalar_part(w, scalar, i)), i, "");
    return wide;
}

LLVMValueRef lane_numbers(const struct widener *w, LLVMTypeRef type)
{
    LLVMValueRef lanes[MAX_PACKET_WIDTH];
    for (unsigned i = 0; i < w->options.width; i++)
        lanes[i] = LLVMConstInt(type, i, false);
    return LLVMConstVector(lanes, w->options.width);
}

LLVMValueRef blend(struct widener *w, LLVMValueRef mask, LLVMValueRef on, LLVMValueRef off)
{
    if (!mask)
        return on;
    if (is_vector(on))
        return LLVMBuildSelect(w->builder, mask, on, off, "");
    for (unsigned i = 0; i < part_count(LLVMTypeOf(on)); i++)
        off = with_scalar_part(w, off, blend(w, mask, scalar_part(w, on, i), scalar_part(w, off, i)), i);
    return off;
}

struct shape shape(const struct widener *w, LLVMValueRef value)
{
    return shape_of(w->divergence, value);
}

void define(struct widener *w, LLVMValueRef value, struct forms forms)
{
    struct definition *definition = NEW(struct definition, 1);
    definition->forms = forms;
    map_put(&w->forms, value, definition);
}

struct forms forms_of(const struct widener *w, LLVMValueRef value)
{
    return ((const struct definition *)map_get(&w->forms, value))->forms;
}

LLVMValueRef scalar_of(const struct widener *w, LLVMValueRef uniform)
{
    const struct definition *definition = map_get(&w->forms, uniform);
    return definition ? definition->forms.scalar : uniform;
}

struct forms linear_forms(struct widener *w, LLVMValueRef value)
{
    struct shape its = shape(w, value);
    struct forms forms = {.scalar = scalar_of(w, value), .step = const_i64(0)};
    if (!is_uniform(its))
        forms = forms_of(w, value);
    if (LLVMGetTypeKind(LLVMTypeOf(forms.scalar)) == LLVMIntegerTypeKind)
        forms.scalar = LLVMBuildSExt(w->builder, forms.scalar, LLVMInt64Type(), "");
    if (!its.stride_is_dynamic)
        forms.step = const_i64((uint64_t)its.stride);
    if (its.certainty == CERTAIN)
        forms.holds = LLVMConstAllOnes(LLVMInt1Type());
    return forms;
}

/* In integers. LLVM 22 crashes when it compares two vectors of addresses that lead back to one scalar pointer. */
LLVMValueRef offset_each_lane(struct widener *w, LLVMValueRef base, LLVMValueRef bytes)
{
    LLVMTypeRef pointer = element_type(LLVMTypeOf(base));
    LLVMValueRef addresses = pointer == LLVMTypeOf(base)
                                 ? splat(w, LLVMBuildPtrToInt(w->builder, base, LLVMInt64Type(), ""))
                                 : LLVMBuildPtrToInt(w->builder, base, LLVMTypeOf(bytes), "");
    return LLVMBuildIntToPtr(w->builder, LLVMBuildAdd(w->builder, addresses, bytes, ""), wide_type(w, pointer), "");
}

static LLVMValueRef spread_linear(struct widener *w, LLVMValueRef value)
{
    struct forms forms = linear_forms(w, value);
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    LLVMTypeRef type = is_pointer ? LLVMInt64Type() : LLVMTypeOf(value);
    LLVMValueRef step = splat(w, LLVMBuildTrunc(w->builder, forms.step, type, ""));
    LLVMValueRef offsets = LLVMBuildMul(w->builder, step, lane_numbers(w, type), "");
    if (is_pointer)
        return offset_each_lane(w, forms.scalar, offsets);
    return LLVMBuildAdd(w->builder, splat(w, LLVMBuildTrunc(w->builder, forms.scalar, type, "")), offsets, "");
}

/* Uniform and linear values become vectors only where they are used, so that no vector crosses a barrier for them. */
LLVMValueRef vector_of(struct widener *w, LLVMValueRef value)
{
    struct shape its = shape(w, value);
    if (is_uniform(its))
        return splat(w, scalar_of(w, value));
    struct definition *definition = map_get(&w->forms, value);
    if (definition->forms.vector)
        return definition->forms.vector;
    if (its.certainty == CERTAIN && !definition->forms.packed)
        return spread_linear(w, value);
    if (definition->rebuilt_in != LLVMGetInsertBlock(w->builder)) {
        LLVMValueRef packed = definition->forms.packed;
        definition->rebuilt = packed ? unpacked(w, packed, LLVMTypeOf(value)) : widen_operation(w, value);
        definition->rebuilt_in = LLVMGetInsertBlock(w->builder);
    }
    return definition->rebuilt;
}
