/* Accesses to interleaved private arrays. Element i of lane j is at i * width + j, so lanes that use one index share a
 * vector, which is a row. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/private_arrays.h"
#include "compiler/vectorize/tables.h"

/* As if each lane had the array to itself. */
static LLVMValueRef offsets_from(struct widener *w, LLVMValueRef pointer, LLVMValueRef start, LLVMTypeRef type)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef origin = origin_of(pointer), offsets = offsets_from_base(w, pointer, type);
    if (LLVMIsAAllocaInst(origin) && !LLVMIsNull(start))
        return offsets;
    LLVMValueRef origins = LLVMBuildPtrToInt(builder, vector_of(w, origin), wide_type(w, LLVMInt64Type()), "");
    origins = LLVMBuildTrunc(builder, LLVMBuildSub(builder, origins, splat(w, start), ""), wide_type(w, type), "");
    return LLVMBuildAdd(builder, origins, offsets, "");
}

/* The distance of each lane's element from `start`, in an interleaved array. */
static LLVMValueRef interleaved_offsets(struct widener *w, LLVMValueRef access, LLVMValueRef start, LLVMTypeRef type)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef offsets = offsets_from(w, address_of(access), start, type);
    offsets = LLVMBuildMul(builder, offsets, splat(w, LLVMConstInt(type, w->options.width, false)), "");
    LLVMValueRef size = splat(w, LLVMConstInt(type, accessed_bytes(access), false));
    return LLVMBuildAdd(builder, offsets, LLVMBuildMul(builder, lane_numbers(w, type), size, ""), "");
}

/* The vector that a uniform pointer stands for. Scaling only its origin leaves constant offsets for LLVM to compare. */
static LLVMValueRef interleaved_row(struct widener *w, LLVMValueRef pointer, LLVMValueRef array, LLVMValueRef start)
{
    LLVMBuilderRef builder = w->builder;
    if (LLVMIsAGetElementPtrInst(pointer) && !offset_of(pointer).terms.count &&
        is_uniform(shape(w, LLVMGetOperand(pointer, 0))))
        return build_byte_offset(builder, interleaved_row(w, LLVMGetOperand(pointer, 0), array, start),
                                 const_i64(offset_of(pointer).constant * w->options.width));
    LLVMValueRef offset =
        LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, scalar_of(w, pointer), LLVMInt64Type(), ""), start, "");
    offset = LLVMBuildMul(builder, offset, const_i64(w->options.width), "");
    return array ? build_byte_offset(builder, array, offset)
                 : LLVMBuildIntToPtr(builder, offset, LLVMTypeOf(pointer), "");
}

static LLVMValueRef access_row(struct widener *w, LLVMValueRef access, LLVMValueRef row, LLVMValueRef value)
{
    LLVMTypeRef type = wide_type(w, accessed_type(access));
    unsigned alignment = (unsigned)accessed_bytes(access);
    LLVMValueRef old = !value || w->mask ? load_vector(w, type, row, alignment, NULL) : NULL;
    if (!value)
        return old;
    store_vector(w, blend(w, w->mask, value, old), row, alignment, NULL);
    return NULL;
}

static LLVMValueRef access_own_rows(struct widener *w, LLVMValueRef access, LLVMValueRef array, LLVMValueRef start,
                                    LLVMValueRef value)
{
    LLVMValueRef pointer = address_of(access);
    if (has_few_rows(access, w->options.register_lanes))
        return access_each_row(w, access, offsets_from(w, pointer, start, LLVMInt32Type()), value);
    struct addresses addresses = {.pointer_type = LLVMTypeOf(array ? array : pointer), .base = array, .scale = 1};
    addresses.index = interleaved_offsets(w, access, start, array ? LLVMInt32Type() : LLVMInt64Type());
    return access_scattered(w, access, addresses, value);
}

LLVMValueRef access_interleaved(struct widener *w, LLVMValueRef access, LLVMValueRef value)
{
    LLVMValueRef pointer = address_of(access), variable = interleaved_array_of(access);
    LLVMValueRef array = variable ? scalar_of(w, variable) : NULL;
    LLVMValueRef start = array ? LLVMBuildPtrToInt(w->builder, array, LLVMInt64Type(), "") : const_i64(0);
    if (is_uniform(shape(w, pointer)))
        return access_row(w, access, interleaved_row(w, pointer, array, start), value);
    if (!array || !lanes_may_agree(w, access) || has_few_rows(access, w->options.register_lanes))
        return access_own_rows(w, access, array, start, value);

    struct agreement offset = find_agreement(w, offsets_from(w, pointer, start, LLVMInt32Type()));
    struct fork fork = begin_fork(w, offset.holds, false);
    LLVMValueRef distance = LLVMBuildMul(w->builder, offset.value, const_i32(w->options.width), "");
    take_other_way(w, &fork, access_row(w, access, build_byte_offset(w->builder, array, distance), value));
    return end_fork(w, &fork, access_own_rows(w, access, array, start, value));
}
