/* Shuffles and ballots. A sub-group is the hardware's, or an aligned part of that. */
#include "compiler/gpu/vulkan/passes.h"

enum { BALLOT_WORDS = 4, WORD_BITS = 32 };

struct lanes {
    LLVMBuilderRef builder;
    unsigned size, hardware_size;
};

static LLVMValueRef build_first_lane(const struct lanes *lanes)
{
    if (lanes->size == lanes->hardware_size)
        return const_i32(0);
    return LLVMBuildAnd(lanes->builder, build_instruction(lanes->builder, "lanes.own", LLVMInt32Type(), NULL, 0),
                        const_i32(~(lanes->size - 1)), "");
}

static LLVMValueRef build_shuffle(const struct lanes *lanes, LLVMValueRef value, LLVMValueRef lane)
{
    LLVMBuilderRef builder = lanes->builder;
    if (lanes->size == 1)
        return value;
    lane =
        LLVMBuildOr(builder, build_first_lane(lanes), LLVMBuildAnd(builder, lane, const_i32(lanes->size - 1), ""), "");
    unsigned count = LLVMGetIntTypeWidth(LLVMTypeOf(value)) / WORD_BITS;
    LLVMValueRef words = LLVMBuildBitCast(builder, value, LLVMVectorType(LLVMInt32Type(), count), "");
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef arguments[] = {LLVMBuildExtractElement(builder, words, const_i32(i), ""), lane};
        LLVMValueRef word = build_collective(builder, "lanes.shuffle", LLVMInt32Type(), arguments, 2);
        words = LLVMBuildInsertElement(builder, words, LLVMBuildFreeze(builder, word, ""), const_i32(i), "");
    }
    return LLVMBuildBitCast(builder, words, LLVMTypeOf(value), "");
}

static LLVMValueRef build_ballot(const struct lanes *lanes, LLVMValueRef predicate)
{
    LLVMBuilderRef builder = lanes->builder;
    LLVMValueRef vote = LLVMBuildIsNotNull(builder, predicate, "");
    if (lanes->size == 1)
        return LLVMBuildZExt(builder, vote, LLVMInt32Type(), "");
    LLVMValueRef first = build_first_lane(lanes);
    LLVMValueRef votes =
        build_collective(builder, "lanes.ballot", LLVMVectorType(LLVMInt32Type(), BALLOT_WORDS), &vote, 1);
    LLVMValueRef index =
        lanes->hardware_size > WORD_BITS ? LLVMBuildUDiv(builder, first, const_i32(WORD_BITS), "") : const_i32(0);
    LLVMValueRef word = LLVMBuildLShr(builder, LLVMBuildExtractElement(builder, votes, index, ""),
                                      build_shift_distance(builder, first), "");
    return LLVMBuildAnd(builder, word, const_i32(UINT32_MAX >> (WORD_BITS - lanes->size)), "");
}

void lower_sub_group_calls(const struct shader *shader, unsigned size)
{
    struct lanes lanes = {LLVMCreateBuilder(), size, shader->variant->vulkan.sub_group_size};
    value_list instructions = instructions_of(shader->function);
    FOR_EACH (call, instructions) {
        LLVMPositionBuilderBefore(lanes.builder, *call);
        if (calls(*call, "__clarion_shuffle_"))
            replace_instruction(*call, build_shuffle(&lanes, LLVMGetOperand(*call, 0), LLVMGetOperand(*call, 1)));
        else if (calls(*call, "__clarion_ballot"))
            replace_instruction(*call, build_ballot(&lanes, LLVMGetOperand(*call, 0)));
    }
    LLVMDisposeBuilder(lanes.builder);
}
