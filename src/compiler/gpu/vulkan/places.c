#include "compiler/gpu/vulkan/places.h"

#include "compiler/analysis/access.h"

struct reach {
    bool global, local, anywhere;
    unsigned array; /* its space, or 0 */
    struct map seen;
};

static bool is_copy(LLVMValueRef pointer)
{
    return LLVMIsAAddrSpaceCastInst(pointer) || LLVMIsAFreezeInst(pointer);
}

static void trace(const struct places *places, LLVMValueRef pointer, struct reach *reach)
{
    while (LLVMIsAGetElementPtrInst(pointer) ||
           (is_copy(pointer) && space_of(pointer) != SPACE_GLOBAL && space_of(pointer) != SPACE_LOCAL))
        pointer = LLVMGetOperand(pointer, 0);
    const struct variable *variable = map_get(&places->variables, pointer);
    if (!set_add(&reach->seen, pointer))
        return;
    if (space_of(pointer) == SPACE_GLOBAL || LLVMIsAArgument(pointer))
        reach->global = true;
    else if (space_of(pointer) == SPACE_LOCAL)
        reach->local = true;
    else if (variable)
        reach->array = variable->space;
    else if (LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer))
        for (unsigned i = LLVMIsASelectInst(pointer) != NULL; i < operand_count(pointer); i++)
            trace(places, LLVMGetOperand(pointer, i), reach);
    else
        reach->anywhere |= !LLVMIsUndef(pointer) && !LLVMIsAConstantPointerNull(pointer);
}

struct spaces spaces_reached(struct places *places, LLVMValueRef access)
{
    struct reach reach = {0};
    struct spaces spaces = {0};
    trace(places, address_of(access), &reach);
    if (reach.local || (reach.anywhere && places->has_local_memory))
        spaces.items[spaces.count++] = SPACE_SHARED;
    if (reach.array || (reach.anywhere && places->has_common_array))
        spaces.items[spaces.count++] = reach.array ? reach.array : SPACE_FIRST_ARRAY;
    if (reach.global || reach.anywhere || !spaces.count)
        spaces.items[spaces.count++] = SPACE_GLOBAL;
    return spaces;
}

LLVMValueRef build_tag_test(LLVMBuilderRef builder, LLVMValueRef address, uint32_t tag)
{
    if (LLVMTypeOf(address) != LLVMInt64Type())
        address = LLVMBuildPtrToInt(builder, address, LLVMInt64Type(), "");
    LLVMValueRef upper =
        LLVMBuildTrunc(builder, LLVMBuildLShr(builder, address, const_i64(32), ""), LLVMInt32Type(), "");
    return LLVMBuildICmp(builder, LLVMIntEQ, upper, const_i32(tag), "");
}

static LLVMValueRef build_global_address(LLVMBuilderRef builder, struct place place)
{
    LLVMValueRef pointer = LLVMBuildPointerCast(builder, place.pointer, pointer_type(SPACE_GLOBAL), "");
    return place.offset ? build_byte_offset(builder, pointer, const_i64(place.offset)) : pointer;
}

static LLVMValueRef build_byte_index(struct places *places, struct place place)
{
    return LLVMBuildAdd(places->builder, element_index(places, place.pointer, 1), const_i32(place.offset), "");
}

LLVMValueRef build_unit_address(struct places *places, struct place place, unsigned unit)
{
    LLVMBuilderRef builder = places->builder;
    if (place.space == SPACE_PUSHED)
        return pushed_address(places->shader, place.pointer, place.offset);
    if (place.space == SPACE_GLOBAL) {
        LLVMValueRef address = build_global_address(builder, place);
        if (place.alignment >= unit)
            return address;
        address = LLVMBuildPtrToInt(builder, address, LLVMInt64Type(), "");
        return LLVMBuildIntToPtr(builder, LLVMBuildAnd(builder, address, const_i64(-(uint64_t)unit), ""),
                                 pointer_type(SPACE_GLOBAL), "");
    }
    LLVMValueRef index;
    if (place.offset % unit)
        index = LLVMBuildLShr(builder, build_byte_index(places, place), const_i32((unsigned)__builtin_ctz(unit)), "");
    else
        index = LLVMBuildAdd(builder, element_index(places, place.pointer, unit), const_i32(place.offset / unit), "");
    return LLVMBuildIntToPtr(builder, index, pointer_type(place.space), "");
}

LLVMValueRef build_bit_position(struct places *places, struct place place, unsigned unit)
{
    LLVMBuilderRef builder = places->builder;
    if (place.alignment >= unit)
        return const_i32(0);
    LLVMValueRef byte = place.space == SPACE_GLOBAL
                            ? LLVMBuildPtrToInt(builder, build_global_address(builder, place), LLVMInt32Type(), "")
                            : build_byte_index(places, place);
    return LLVMBuildShl(builder, LLVMBuildAnd(builder, byte, const_i32(unit - 1), ""), const_i32(3), "");
}
