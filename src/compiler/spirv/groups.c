/* What a whole work-group or sub-group does together: barriers, copies, clocks, broadcasts, reductions and scans. The
 * first operand says which of the two. */
#include "compiler/spirv/builtins.h"

/* As OpenCL C numbers them. */
enum { ALL_FENCES = 7, SCOPE_WORK_GROUP = 1, SCOPE_DEVICE = 2 };

static bool is_for_sub_group(struct reader *r)
{
    uint64_t scope = constant_at(r, 0);
    if (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup)
        unsupported(r, "a group that is neither a work-group nor a sub-group");
    return scope == SpvScopeSubgroup;
}

static const char *for_group(struct reader *r, const char *operation)
{
    return arena_format("%s_group_%s", is_for_sub_group(r) ? "sub" : "work", operation);
}

static LLVMValueRef call_barrier(struct reader *r, const char *name)
{
    LLVMValueRef is_wide =
        LLVMBuildICmp(r->builder, LLVMIntULE, resized_at(r, 1, LLVMInt32Type()), const_i32(SpvScopeDevice), "");
    LLVMValueRef scope = LLVMBuildSelect(r->builder, is_wide, const_i32(SCOPE_DEVICE), const_i32(SCOPE_WORK_GROUP), "");
    return CALL_BUILTIN(r, HAS_EFFECTS, LLVMVoidType(), name, unsigned_argument(r, const_i32(ALL_FENCES)),
                        {scope, "12memory_scope"});
}

static LLVMValueRef build_barrier(struct reader *r)
{
    LLVMValueRef scope = resized_at(r, 0, LLVMInt32Type());
    if (LLVMIsAConstant(scope))
        return call_barrier(r, for_group(r, "barrier"));
    LLVMBasicBlockRef narrow = append_block(r->builder, ""), wide = append_block(r->builder, "");
    LLVMBasicBlockRef after = append_block(r->builder, "");
    LLVMBuildCondBr(r->builder, LLVMBuildICmp(r->builder, LLVMIntEQ, scope, const_i32(SpvScopeSubgroup), ""), narrow,
                    wide);
    LLVMPositionBuilderAtEnd(r->builder, narrow);
    call_barrier(r, "sub_group_barrier");
    LLVMBuildBr(r->builder, after);
    LLVMPositionBuilderAtEnd(r->builder, wide);
    call_barrier(r, "work_group_barrier");
    LLVMBuildBr(r->builder, after);
    LLVMPositionBuilderAtEnd(r->builder, after);
    return NO_RESULT;
}

static void require_work_group(struct reader *r)
{
    if (is_for_sub_group(r))
        unsupported(r, "an asynchronous copy by a sub-group");
}

static LLVMValueRef copy_together(struct reader *r)
{
    require_work_group(r);
    LLVMTypeRef unit = target_at(r, 1);
    return CALL_BUILTIN(
        r, HAS_EFFECTS, LLVMInt64Type(), "async_work_group_strided_copy",
        pointer_argument(r, pointer_at(r, 1), "", unit, true), pointer_argument(r, pointer_at(r, 2), "K", unit, true),
        unsigned_argument(r, resized_at(r, 3, LLVMInt64Type())),
        unsigned_argument(r, resized_at(r, 4, LLVMInt64Type())), {typed_at(r, 5, LLVMInt64Type()), "9ocl_event"});
}

static LLVMValueRef wait_for_copies(struct reader *r)
{
    require_work_group(r);
    LLVMValueRef events = LLVMBuildPointerCast(r->builder, pointer_at(r, 2), pointer_type(SPACE_GENERIC), "");
    return CALL_BUILTIN(r, HAS_EFFECTS, LLVMVoidType(), "wait_group_events",
                        number_argument(r, resized_at(r, 1, LLVMInt32Type()), true), {events, "PU3AS49ocl_event"});
}

static LLVMValueRef vote(struct reader *r, const char *operation)
{
    LLVMValueRef predicate = LLVMBuildZExt(r->builder, typed_at(r, 1, LLVMInt1Type()), LLVMInt32Type(), "");
    LLVMValueRef outcome =
        CALL_BUILTIN(r, HAS_EFFECTS, LLVMInt32Type(), for_group(r, operation), number_argument(r, predicate, true));
    return LLVMBuildIsNotNull(r->builder, outcome, "");
}

static LLVMValueRef broadcast(struct reader *r)
{
    LLVMValueRef ids = integers_at(r, 2);
    unsigned count = component_count(LLVMTypeOf(ids));
    require(r, count <= 3, "a local id has too many components");
    LLVMTypeRef id_type = is_for_sub_group(r) ? LLVMInt32Type() : LLVMInt64Type();
    struct argument arguments[4] = {{.value = value_at(r, 1)}};
    for (unsigned i = 0; i < count; i++)
        arguments[1 + i] = unsigned_argument(r, LLVMBuildIntCast2(r->builder, component_of(r, ids, i), id_type, 0, ""));
    return call_by_component(r, for_group(r, "broadcast"), false, arguments, 1, 1 + count);
}

/* An exclusive scan of narrow integers starts from their own limit, which is not that of the ints that carry them. */
static LLVMValueRef narrow_limit(struct reader *r, LLVMValueRef scanned, bool is_minimum)
{
    LLVMTypeRef type = LLVMTypeOf(scanned);
    uint64_t lowest = 1ULL << (component_bits(type) - 1);
    LLVMValueRef limit = LLVMConstInt(element_type(type), is_minimum ? lowest - 1 : lowest, false);
    LLVMValueRef id = call_builtin(r, NO_EFFECTS, LLVMInt64Type(), "get_local_linear_id", NULL, 0);
    return LLVMBuildSelect(r->builder, LLVMBuildIsNull(r->builder, id, ""),
                           component_count(type) > 1 ? build_splat(r->builder, limit, component_count(type)) : limit,
                           scanned, "");
}

static LLVMValueRef collect(struct reader *r, const char *operation, bool is_signed, bool may_diverge)
{
    static const char *const forms[] = {[SpvGroupOperationReduce] = "reduce",
                                        [SpvGroupOperationInclusiveScan] = "scan_inclusive",
                                        [SpvGroupOperationExclusiveScan] = "scan_exclusive",
                                        [SpvGroupOperationClusteredReduce] = "clustered_reduce"};
    uint32_t form = word_at(r, 1);
    if (form >= COUNT_OF(forms))
        unsupported(r, "a partitioned group operation");
    struct argument arguments[2] = {{.value = value_at(r, 2)}};
    bool is_clustered = form == SpvGroupOperationClusteredReduce;
    if (is_clustered)
        arguments[1] = unsigned_argument(r, resized_at(r, 3, LLVMInt32Type()));
    const char *prefix = may_diverge && is_for_sub_group(r) && !is_clustered ? "non_uniform_" : "";
    const char *name = for_group(r, arena_format("%s%s_%s", prefix, forms[form], operation));
    LLVMValueRef result = call_by_component(r, name, is_signed, arguments, 1, 1 + is_clustered);
    SpvOp opcode = r->at->opcode;
    if ((opcode == SpvOpGroupSMin || opcode == SpvOpGroupSMax) && form == SpvGroupOperationExclusiveScan &&
        !is_for_sub_group(r) && component_bits(LLVMTypeOf(result)) < 32 && holds_integers(LLVMTypeOf(result)))
        return narrow_limit(r, result, opcode == SpvOpGroupSMin);
    return result;
}

static LLVMValueRef read_clock(struct reader *r)
{
    bool is_whole = result_type(r)->kind == SpvOpTypeInt;
    return call_builtin(r, HAS_EFFECTS, is_whole ? LLVMInt64Type() : LLVMVectorType(LLVMInt32Type(), 2),
                        is_whole ? "clock_read_device" : "clock_read_hilo_device", NULL, 0);
}

/* A boolean is carried as one bit, so the logical operations are the bitwise ones. */
LLVMValueRef build_group_operation(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpControlBarrier: return build_barrier(r);
    case SpvOpReadClockKHR: return read_clock(r);
    case SpvOpGroupAsyncCopy: return copy_together(r);
    case SpvOpGroupWaitEvents: return wait_for_copies(r);
    case SpvOpGroupAll:
    case SpvOpGroupNonUniformAll: return vote(r, "all");
    case SpvOpGroupAny:
    case SpvOpGroupNonUniformAny: return vote(r, "any");
    case SpvOpGroupBroadcast:
    case SpvOpGroupNonUniformBroadcast: return broadcast(r);
    case SpvOpGroupIAdd:
    case SpvOpGroupFAdd: return collect(r, "add", false, false);
    case SpvOpGroupFMin:
    case SpvOpGroupUMin: return collect(r, "min", false, false);
    case SpvOpGroupSMin: return collect(r, "min", true, false);
    case SpvOpGroupFMax:
    case SpvOpGroupUMax: return collect(r, "max", false, false);
    case SpvOpGroupSMax: return collect(r, "max", true, false);
    case SpvOpGroupNonUniformIAdd:
    case SpvOpGroupNonUniformFAdd: return collect(r, "add", false, true);
    case SpvOpGroupNonUniformFMin:
    case SpvOpGroupNonUniformUMin: return collect(r, "min", false, true);
    case SpvOpGroupNonUniformSMin: return collect(r, "min", true, true);
    case SpvOpGroupNonUniformFMax:
    case SpvOpGroupNonUniformUMax: return collect(r, "max", false, true);
    case SpvOpGroupNonUniformSMax: return collect(r, "max", true, true);
    case SpvOpGroupIMulKHR:
    case SpvOpGroupFMulKHR:
    case SpvOpGroupNonUniformIMul:
    case SpvOpGroupNonUniformFMul: return collect(r, "mul", false, true);
    case SpvOpGroupBitwiseAndKHR:
    case SpvOpGroupLogicalAndKHR:
    case SpvOpGroupNonUniformBitwiseAnd:
    case SpvOpGroupNonUniformLogicalAnd: return collect(r, "and", false, true);
    case SpvOpGroupBitwiseOrKHR:
    case SpvOpGroupLogicalOrKHR:
    case SpvOpGroupNonUniformBitwiseOr:
    case SpvOpGroupNonUniformLogicalOr: return collect(r, "or", false, true);
    case SpvOpGroupBitwiseXorKHR:
    case SpvOpGroupLogicalXorKHR:
    case SpvOpGroupNonUniformBitwiseXor:
    case SpvOpGroupNonUniformLogicalXor: return collect(r, "xor", false, true);
    default: return NULL;
    }
}
