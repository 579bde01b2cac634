/* Tests on the active lanes, and the branches that use them. */
#include "compiler/vectorize/widener.h"

#include "compiler/passes/work_item.h"

LLVMValueRef active_lanes(const struct widener *w)
{
    return w->mask ? w->mask : LLVMConstAllOnes(wide_type(w, LLVMInt1Type()));
}

/* A select, since the condition may be poison in idle lanes. */
LLVMValueRef active_and(struct widener *w, LLVMValueRef condition)
{
    return blend(w, w->mask, condition, LLVMConstNull(LLVMTypeOf(condition)));
}

LLVMValueRef mask_bits(struct widener *w, LLVMValueRef mask)
{
    return LLVMBuildBitCast(w->builder, mask, LLVMIntType(w->options.width), "");
}

LLVMValueRef any_lane(struct widener *w, LLVMValueRef mask)
{
    return LLVMBuildIsNotNull(w->builder, mask_bits(w, mask), "");
}

LLVMValueRef in_all_active_lanes(struct widener *w, LLVMValueRef condition)
{
    return LLVMBuildIsNull(w->builder, mask_bits(w, active_and(w, LLVMBuildNot(w->builder, condition, ""))), "");
}

LLVMValueRef first_active_lane(struct widener *w)
{
    if (!w->mask)
        return const_i32(0);
    LLVMValueRef bits = LLVMBuildZExt(w->builder, mask_bits(w, w->mask), LLVMInt64Type(), "");
    return LLVMBuildTrunc(w->builder, build_trailing_zeros(w->builder, bits), LLVMInt32Type(), "");
}

LLVMBasicBlockRef new_block(const struct widener *w, const char *name)
{
    return LLVMAppendBasicBlock(w->function, name);
}

void bail_unless(struct widener *w, LLVMValueRef condition)
{
    bool is_first = !w->bail;
    if (is_first)
        w->bail = new_block(w, "bail");
    LLVMBasicBlockRef rest = new_block(w, "interior");
    build_likely_branch(w->builder, condition, rest, w->bail);
    if (is_first) {
        LLVMPositionBuilderAtEnd(w->builder, w->bail);
        LLVMBuildRet(w->builder, const_i32(PACKET_BAILED));
    }
    LLVMPositionBuilderAtEnd(w->builder, rest);
}

struct fork begin_fork(struct widener *w, LLVMValueRef takes_first, bool is_likely)
{
    struct fork fork = {{new_block(w, "cheap"), new_block(w, "general")}, new_block(w, ""), {NULL, NULL}};
    if (is_likely)
        build_likely_branch(w->builder, takes_first, fork.blocks[0], fork.blocks[1]);
    else
        LLVMBuildCondBr(w->builder, takes_first, fork.blocks[0], fork.blocks[1]);
    LLVMPositionBuilderAtEnd(w->builder, fork.blocks[0]);
    return fork;
}

static void end_way(struct widener *w, struct fork *fork, unsigned way, LLVMValueRef result)
{
    fork->results[way] = result;
    fork->blocks[way] = LLVMGetInsertBlock(w->builder);
    LLVMBuildBr(w->builder, fork->after);
}

void take_other_way(struct widener *w, struct fork *fork, LLVMValueRef result)
{
    end_way(w, fork, 0, result);
    LLVMPositionBuilderAtEnd(w->builder, fork->blocks[1]);
}

LLVMValueRef end_fork(struct widener *w, struct fork *fork, LLVMValueRef result)
{
    end_way(w, fork, 1, result);
    LLVMPositionBuilderAtEnd(w->builder, fork->after);
    if (!fork->results[0] || !result)
        return NULL;
    LLVMValueRef joined = LLVMBuildPhi(w->builder, LLVMTypeOf(result), "");
    LLVMAddIncoming(joined, fork->results, fork->blocks, 2);
    return joined;
}
