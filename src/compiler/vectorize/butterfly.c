#include "compiler/vectorize/butterfly.h"

#include "compiler/analysis/access.h"
#include "compiler/vectorize/widener.h"

bool find_butterfly(const struct divergence *divergence, LLVMValueRef access, struct butterfly *butterfly)
{
    LLVMValueRef pointer = address_of(access);
    if (!LLVMIsAGetElementPtrInst(pointer) || !is_uniform(shape_of(divergence, LLVMGetOperand(pointer, 0))) ||
        part_count(accessed_type(access)))
        return false;
    LLVMValueRef index = NULL;
    struct offset offset = offset_of(pointer);
    FOR_EACH (term, offset.terms) {
        if (is_uniform(shape_of(divergence, term->index)))
            continue;
        if (index || term->scale != accessed_bytes(access))
            return false;
        index = term->index;
    }
    LLVMValueRef exclusive_or =
        index && (LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)) ? LLVMGetOperand(index, 0) : index;
    if (!exclusive_or || LLVMGetInstructionOpcode(exclusive_or) != LLVMXor ||
        size_of(module_of(access), LLVMTypeOf(exclusive_or)) < sizeof(int32_t))
        return false;
    unsigned moving = is_uniform(shape_of(divergence, LLVMGetOperand(exclusive_or, 0)));
    *butterfly = (struct butterfly){index, LLVMGetOperand(exclusive_or, moving), LLVMGetOperand(exclusive_or, !moving)};
    return has_stride(shape_of(divergence, butterfly->id), 1) && is_uniform(shape_of(divergence, butterfly->distance));
}

static unsigned run_length(const struct widener *w)
{
    return w->options.width < w->options.register_lanes ? w->options.width : w->options.register_lanes;
}

/* With the whole packet aligned, even a run of idle lanes lies near the active ones. */
LLVMValueRef butterfly_holds(struct widener *w, const struct butterfly *butterfly)
{
    struct forms id = linear_forms(w, butterfly->id);
    LLVMValueRef misalignment = LLVMBuildAnd(w->builder, id.scalar, const_i64(w->options.width - 1), "");
    return LLVMBuildAnd(w->builder, id.holds, LLVMBuildIsNull(w->builder, misalignment, ""), "");
}

/* In the form that LLVM turns into one variable shuffle. */
static LLVMValueRef permute(struct widener *w, LLVMValueRef run, LLVMValueRef sources)
{
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(run));
    for (unsigned lane = 0; lane < run_length(w); lane++)
        result = with_scalar_part(w, result,
                                  LLVMBuildExtractElement(w->builder, run, scalar_part(w, sources, lane), ""), lane);
    return result;
}

static LLVMValueRef permute_mask(struct widener *w, LLVMValueRef mask, LLVMValueRef sources)
{
    LLVMValueRef wide = permute(w, LLVMBuildSExt(w->builder, mask, LLVMTypeOf(sources), ""), sources);
    return LLVMBuildICmp(w->builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), "");
}

static LLVMValueRef start_of_run(struct widener *w, LLVMValueRef access, const struct butterfly *butterfly,
                                 unsigned first_lane)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef id = LLVMBuildAdd(builder, linear_forms(w, butterfly->id).scalar, const_i64(first_lane), "");
    LLVMValueRef runs_apart =
        LLVMBuildAnd(builder, linear_forms(w, butterfly->distance).scalar, const_i64(-(uint64_t)run_length(w)), "");
    LLVMValueRef index =
        LLVMBuildTrunc(builder, LLVMBuildXor(builder, id, runs_apart, ""), LLVMTypeOf(butterfly->id), "");
    struct map operands = {0};
    map_put(&operands, butterfly->index,
            LLVMBuildIntCast2(builder, index, LLVMTypeOf(butterfly->index), !LLVMIsAZExtInst(butterfly->index), ""));
    LLVMValueRef pointer = copy_instruction(w, address_of(access), &operands);
    LLVMSetIsInBounds(pointer, false);
    return pointer;
}

LLVMValueRef access_butterfly(struct widener *w, LLVMValueRef access, const struct butterfly *butterfly,
                              LLVMValueRef value)
{
    LLVMBuilderRef builder = w->builder;
    unsigned length = run_length(w), count = w->options.width / length, alignment = LLVMGetAlignment(access);
    if (alignment > accessed_bytes(access))
        alignment = (unsigned)accessed_bytes(access);
    LLVMValueRef distance = LLVMBuildTrunc(builder, linear_forms(w, butterfly->distance).scalar, LLVMInt32Type(), "");
    LLVMValueRef lanes_apart = build_splat(builder, LLVMBuildAnd(builder, distance, const_i32(length - 1), ""), length);
    LLVMValueRef sources =
        LLVMBuildXor(builder, build_slice(builder, lane_numbers(w, LLVMInt32Type()), 0, length), lanes_apart, "");
    LLVMValueRef *runs = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef start = start_of_run(w, access, butterfly, i * length);
        LLVMValueRef mask =
            w->mask ? permute_mask(w, build_slice(builder, w->mask, i * length, length), sources) : NULL;
        if (value)
            store_vector(w, permute(w, build_slice(builder, value, i * length, length), sources), start, alignment,
                         mask);
        else
            runs[i] = permute(w, load_vector(w, LLVMVectorType(accessed_type(access), length), start, alignment, mask),
                              sources);
    }
    return value ? NULL : build_concatenation(w->builder, runs, count);
}
