/* What only sub-groups do: shuffles, ballots, and Intel's block accesses. */
#include "compiler/spirv/builtins.h"

static void require_sub_group(struct reader *r)
{
    if (constant_at(r, 0) != SpvScopeSubgroup)
        unsupported(r, "a sub-group's operation in another scope");
}

static struct argument lane_at(struct reader *r, unsigned index)
{
    return unsigned_argument(r, resized_at(r, index, LLVMInt32Type()));
}

static LLVMValueRef shuffle_from(struct reader *r, const char *name, unsigned first)
{
    return call_by_component(r, name, false, (struct argument[]){{.value = value_at(r, first)}, lane_at(r, first + 1)},
                             1, 2);
}

static LLVMValueRef shuffle(struct reader *r, const char *name)
{
    require_sub_group(r);
    return shuffle_from(r, name, 1);
}

static LLVMValueRef shuffle_two(struct reader *r, const char *name)
{
    LLVMValueRef first = value_at(r, 0);
    struct argument arguments[] = {{.value = first}, {.value = typed_at(r, 1, LLVMTypeOf(first))}, lane_at(r, 2)};
    return call_by_component(r, name, false, arguments, 2, 3);
}

static LLVMValueRef rotate(struct reader *r)
{
    require_sub_group(r);
    bool is_clustered = r->at->count > 3;
    struct argument arguments[3] = {{.value = value_at(r, 1)}, number_argument(r, lane_at(r, 2).value, true)};
    if (is_clustered)
        arguments[2] = lane_at(r, 3);
    return call_by_component(r, is_clustered ? "sub_group_clustered_rotate" : "sub_group_rotate", false, arguments, 1,
                             2 + is_clustered);
}

static LLVMValueRef take_first(struct reader *r)
{
    require_sub_group(r);
    return call_by_component(r, "sub_group_broadcast_first", false, &(struct argument){.value = value_at(r, 1)}, 1, 1);
}

static LLVMValueRef ask(struct reader *r, const char *name, const struct argument *arguments, unsigned count)
{
    require_sub_group(r);
    return LLVMBuildIsNotNull(r->builder, call_builtin(r, HAS_EFFECTS, LLVMInt32Type(), name, arguments, count), "");
}

static LLVMValueRef are_all_equal(struct reader *r)
{
    LLVMValueRef value = value_at(r, 1), all = LLVMConstAllOnes(LLVMInt1Type());
    for (unsigned i = 0; i < component_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef part = component_of(r, value, i);
        if (LLVMTypeOf(part) == LLVMInt1Type())
            part = LLVMBuildZExt(r->builder, part, LLVMInt32Type(), "");
        struct argument argument = unsigned_argument(r, part);
        all = LLVMBuildAnd(r->builder, ask(r, "sub_group_non_uniform_all_equal", &argument, 1), all, "");
    }
    return all;
}

static LLVMTypeRef ballot_type(void)
{
    return LLVMVectorType(LLVMInt32Type(), 4);
}

static struct argument ballot_at(struct reader *r, unsigned index)
{
    return unsigned_argument(r, typed_at(r, index, ballot_type()));
}

static LLVMValueRef take_ballot(struct reader *r)
{
    require_sub_group(r);
    LLVMValueRef predicate = LLVMBuildZExt(r->builder, typed_at(r, 1, LLVMInt1Type()), LLVMInt32Type(), "");
    return CALL_BUILTIN(r, HAS_EFFECTS, ballot_type(), "sub_group_ballot", number_argument(r, predicate, true));
}

static LLVMValueRef measure_ballot(struct reader *r, const char *name, unsigned index)
{
    require_sub_group(r);
    require(r, result_type(r)->kind == SpvOpTypeInt, "the result is no integer");
    return LLVMBuildIntCast2(r->builder, CALL_BUILTIN(r, HAS_EFFECTS, LLVMInt32Type(), name, ballot_at(r, index)),
                             result_type(r)->llvm, false, "");
}

static LLVMValueRef count_ballot(struct reader *r)
{
    static const char *const names[] = {[SpvGroupOperationReduce] = "sub_group_ballot_bit_count",
                                        [SpvGroupOperationInclusiveScan] = "sub_group_ballot_inclusive_scan",
                                        [SpvGroupOperationExclusiveScan] = "sub_group_ballot_exclusive_scan"};
    require(r, word_at(r, 1) < COUNT_OF(names), "the group operation is unknown");
    return measure_ballot(r, names[word_at(r, 1)], 2);
}

/* Component i of each lane lies i sub-groups further on. */
static LLVMValueRef block_address(struct reader *r, LLVMTypeRef type, unsigned component)
{
    require(r, component_bits(type) >= 8, "a block holds no numbers");
    LLVMValueRef lane = call_builtin(r, NO_EFFECTS, LLVMInt32Type(), "get_sub_group_local_id", NULL, 0);
    LLVMValueRef size = call_builtin(r, NO_EFFECTS, LLVMInt32Type(), "get_max_sub_group_size", NULL, 0);
    LLVMValueRef index =
        LLVMBuildNSWAdd(r->builder, LLVMBuildNSWMul(r->builder, size, const_i32(component), ""), lane, "");
    return LLVMBuildGEP2(r->builder, element_type(type), pointer_at(r, 0), &index, 1, "");
}

static LLVMValueRef read_block(struct reader *r)
{
    LLVMTypeRef type = result_type(r)->llvm;
    LLVMValueRef value = NULL;
    for (unsigned i = 0; i < component_count(type); i++)
        value = with_component(r, type, value, i,
                               LLVMBuildLoad2(r->builder, element_type(type), block_address(r, type, i), ""));
    return value;
}

static LLVMValueRef write_block(struct reader *r)
{
    LLVMValueRef value = value_at(r, 1);
    for (unsigned i = 0; i < component_count(LLVMTypeOf(value)); i++)
        LLVMBuildStore(r->builder, component_of(r, value, i), block_address(r, LLVMTypeOf(value), i));
    return NO_RESULT;
}

static const char *image_block_function(struct reader *r, const char *verb, LLVMTypeRef type)
{
    require(r, type_at(r, 0)->kind == SpvOpTypeImage && holds_integers(type), "the operands are no image and integers");
    if (component_bits(type) != 16 && component_bits(type) != 32)
        unsupported(r, "blocks of an image whose parts have neither 16 nor 32 bits");
    return arena_format("intel_sub_group_block_%s%s%s", verb, component_bits(type) == 16 ? "_us" : "",
                        component_count(type) > 1 ? arena_format("%u", component_count(type)) : "");
}

static LLVMValueRef access_image_block(struct reader *r, bool writes)
{
    LLVMTypeRef type = writes ? type_at(r, 2)->llvm : result_type(r)->llvm;
    const char *name = image_block_function(r, writes ? "write" : "read", type);
    struct argument arguments[3] = {{value_at(r, 0), mangled_image(r, type_at(r, 0))},
                                    number_argument(r, integers_at(r, 1), true)};
    if (writes)
        arguments[2] = unsigned_argument(r, value_at(r, 2));
    return call_builtin(r, HAS_EFFECTS, writes ? LLVMVoidType() : type, name, arguments, 2 + writes);
}

LLVMValueRef build_sub_group_operation(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpGroupNonUniformShuffle: return shuffle(r, "sub_group_shuffle");
    case SpvOpGroupNonUniformShuffleXor: return shuffle(r, "sub_group_shuffle_xor");
    case SpvOpGroupNonUniformShuffleUp: return shuffle(r, "sub_group_shuffle_up");
    case SpvOpGroupNonUniformShuffleDown: return shuffle(r, "sub_group_shuffle_down");
    case SpvOpGroupNonUniformRotateKHR: return rotate(r);
    case SpvOpGroupNonUniformBroadcastFirst: return take_first(r);
    case SpvOpGroupNonUniformElect: return ask(r, "sub_group_elect", NULL, 0);
    case SpvOpGroupNonUniformAllEqual: return are_all_equal(r);
    case SpvOpGroupNonUniformBallot: return take_ballot(r);
    case SpvOpGroupNonUniformInverseBallot:
        return ask(r, "sub_group_inverse_ballot", (struct argument[]){ballot_at(r, 1)}, 1);
    case SpvOpGroupNonUniformBallotBitExtract:
        return ask(r, "sub_group_ballot_bit_extract", (struct argument[]){ballot_at(r, 1), lane_at(r, 2)}, 2);
    case SpvOpGroupNonUniformBallotBitCount: return count_ballot(r);
    case SpvOpGroupNonUniformBallotFindLSB: return measure_ballot(r, "sub_group_ballot_find_lsb", 1);
    case SpvOpGroupNonUniformBallotFindMSB: return measure_ballot(r, "sub_group_ballot_find_msb", 1);
    case SpvOpSubgroupShuffleINTEL: return shuffle_from(r, "sub_group_shuffle", 0);
    case SpvOpSubgroupShuffleXorINTEL: return shuffle_from(r, "sub_group_shuffle_xor", 0);
    case SpvOpSubgroupShuffleDownINTEL: return shuffle_two(r, "intel_sub_group_shuffle_down");
    case SpvOpSubgroupShuffleUpINTEL: return shuffle_two(r, "intel_sub_group_shuffle_up");
    case SpvOpSubgroupBlockReadINTEL: return read_block(r);
    case SpvOpSubgroupBlockWriteINTEL: return write_block(r);
    case SpvOpSubgroupImageBlockReadINTEL: return access_image_block(r, false);
    case SpvOpSubgroupImageBlockWriteINTEL: return access_image_block(r, true);
    default: return NULL;
    }
}
