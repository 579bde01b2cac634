/* Barriers, and shuffles and ballots among the lanes of a sub-group, which is a warp or an aligned part of one. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/pattern.h"

struct warp {
    LLVMBuilderRef builder;
    unsigned size;           /* of a sub-group */
    LLVMValueRef first_lane; /* of the thread's sub-group, in the warp */
    LLVMValueRef members;    /* its lanes, as bits */
};

static struct warp find_part(unsigned size, LLVMBuilderRef builder)
{
    LLVMValueRef first = const_i32(0);
    if (size < WARP_SIZE)
        first = LLVMBuildAnd(builder, build_nvvm(builder, "read.ptx.sreg.laneid", NULL, 0), const_i32(~(size - 1)), "");
    return (struct warp){builder, size, first,
                         LLVMBuildShl(builder, const_i32(UINT32_MAX >> (WARP_SIZE - size)), first, "")};
}

static LLVMValueRef build_shuffle(const struct warp *warp, LLVMValueRef mask, LLVMValueRef value, LLVMValueRef lane)
{
    LLVMBuilderRef builder = warp->builder;
    LLVMValueRef bounds = const_i32((WARP_SIZE - warp->size) << 8 | (WARP_SIZE - 1));
    if (LLVMTypeOf(value) == LLVMInt32Type())
        return build_nvvm(builder, "shfl.sync.idx.i32", (LLVMValueRef[]){mask, value, lane, bounds}, 4);
    LLVMValueRef halves = LLVMBuildBitCast(builder, value, LLVMVectorType(LLVMInt32Type(), 2), "");
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef half = LLVMBuildExtractElement(builder, halves, const_i32(i), "");
        halves = LLVMBuildInsertElement(builder, halves, build_shuffle(warp, mask, half, lane), const_i32(i), "");
    }
    return LLVMBuildBitCast(builder, halves, LLVMTypeOf(value), "");
}

static LLVMValueRef build_ballot(const struct warp *warp, LLVMValueRef mask, LLVMValueRef predicate)
{
    LLVMValueRef arguments[] = {mask, LLVMBuildIsNotNull(warp->builder, predicate, "")};
    LLVMValueRef votes = build_nvvm(warp->builder, "vote.ballot.sync", arguments, 2);
    return LLVMBuildLShr(warp->builder, LLVMBuildAnd(warp->builder, votes, warp->members, ""), warp->first_lane, "");
}

static const struct divergence *analyse_across_sub_group(LLVMValueRef function)
{
    struct shape *parameters = NEW(struct shape, LLVMCountParams(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        parameters[i] = i < ITEM_PACKET ? VARYING_SHAPE : UNIFORM_SHAPE;
    return analyse_divergence(function, (struct divergence_options){.parameters = parameters});
}

/* Where only some of a sub-group may make the call, the GPU is asked who is there. */
static LLVMValueRef lanes_calling(const struct warp *warp, const struct divergence *divergence, LLVMValueRef call)
{
    const struct block *block = block_holding(divergence->cfg, call);
    bool all_are_here = block && flow_of(divergence, block)->mask_owner == divergence->cfg->order.items[0];
    return all_are_here ? warp->members : build_nvvm(warp->builder, "activemask", NULL, 0);
}

void lower_warp_primitives(const struct item *item)
{
    if (!uses_sub_groups(item))
        return;
    const struct divergence *divergence = analyse_across_sub_group(item->function);
    value_list instructions = instructions_of(item->function);
    FOR_EACH (call, instructions) {
        bool shuffles = calls(*call, "__clarion_shuffle_"), votes = calls(*call, "__clarion_ballot");
        if (!shuffles && !votes && !calls(*call, "__clarion_sub_group_barrier"))
            continue;
        struct warp warp = find_part(item->sub_group_size, builder_before(*call));
        if (shuffles || votes) {
            LLVMValueRef mask = lanes_calling(&warp, divergence, *call), value = LLVMGetOperand(*call, 0);
            replace_instruction(*call, votes ? build_ballot(&warp, mask, value)
                                             : build_shuffle(&warp, mask, value, LLVMGetOperand(*call, 1)));
        } else {
            build_nvvm(warp.builder, "bar.warp.sync", &warp.members, 1);
            LLVMInstructionEraseFromParent(*call);
        }
        LLVMDisposeBuilder(warp.builder);
    }
}

void lower_barriers(LLVMValueRef entry, const struct layout *layout)
{
    value_list instructions = instructions_of(entry);
    FOR_EACH (call, instructions) {
        if (!is_barrier(*call))
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        if (layout->groups > 1)
            build_nvvm(builder, "bar.warp.sync",
                       (LLVMValueRef[]){find_part(threads_per_group(layout), builder).members}, 1);
        else
            build_nvvm(builder, "barrier.cta.sync.aligned.all", (LLVMValueRef[]){const_i32(0)}, 1);
        LLVMInstructionEraseFromParent(*call);
        LLVMDisposeBuilder(builder);
    }
}
