/* The code around each access and barrier. An access within its bounds costs a comparison; the driver sees the rest. */
#include "compiler/analysis/access.h"
#include "compiler/check/checked.h"
#include "compiler/passes/barriers.h"

#include <llvm-c/DebugInfo.h>

struct access {
    LLVMValueRef instruction, pointer, bytes;
    uint32_t bits;
    LLVMValueRef source; /* of a copy */
};

bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef pointer)
{
    return pointer ? LLVMBuildPtrToInt(builder, pointer, LLVMInt64Type(), "") : const_i64(0);
}

LLVMValueRef build_hook(struct checked_function *f, size_t member, LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count)
{
    LLVMTypeRef *types = NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMValueRef hook = LLVMBuildLoad2(f->builder, pointer_type(SPACE_PRIVATE),
                                       build_byte_offset(f->builder, f->checker, const_i64(member)), "");
    return LLVMBuildCall2(f->builder, LLVMFunctionType(result, types, count, false), hook, arguments, count, "");
}

/* Zero is PACKET_FINISHED too. */
LLVMBasicBlockRef return_at_once(struct checked_function *f)
{
    if (f->return_at_once)
        return f->return_at_once;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(f->function));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, f->return_at_once = LLVMAppendBasicBlock(f->function, "stopped"));
    if (type == LLVMVoidType())
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, LLVMConstNull(type));
    LLVMDisposeBuilder(builder);
    return f->return_at_once;
}

/* The load is atomic, so that the divergence analysis knows that work-items may see different values. */
void return_if_stopped(struct checked_function *f, LLVMValueRef before)
{
    split_before(f->builder, before);
    LLVMValueRef flag = build_byte_offset(f->builder, f->checker, const_i64(offsetof(struct checker, has_stopped)));
    LLVMValueRef has_stopped = LLVMBuildLoad2(f->builder, LLVMInt32Type(), flag, "");
    LLVMSetOrdering(has_stopped, LLVMAtomicOrderingMonotonic);
    build_likely_branch(f->builder, LLVMBuildIsNull(f->builder, has_stopped, ""), LLVMGetInstructionParent(before),
                        return_at_once(f));
}

static LLVMValueRef build_lacks_bits(LLVMBuilderRef builder, LLVMValueRef origin, uint32_t bits)
{
    return LLVMBuildIsNull(builder, LLVMBuildAnd(builder, origin, const_i32(bits), ""), "");
}

static LLVMValueRef build_is_plainly_allowed(LLVMBuilderRef builder, struct access access, const LLVMValueRef *bounds)
{
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, access.bytes, bounds[BOUNDS_SIZE], "");
    LLVMValueRef last = LLVMBuildSub(builder, bounds[BOUNDS_SIZE], access.bytes, "");
    uint32_t suspect = ORIGIN_LOCAL | ORIGIN_WATCHED | (access.bits & ACCESS_WRITES ? ORIGIN_READ_ONLY : 0);
    return LLVMBuildAnd(builder,
                        LLVMBuildAnd(builder, fits, build_lacks_bits(builder, bounds[BOUNDS_ORIGIN], suspect), ""),
                        LLVMBuildICmp(builder, LLVMIntULE, bounds[BOUNDS_OFFSET], last, ""), "");
}

static bool may_be_shared(struct access access)
{
    return space_reached_by(access.pointer) != SPACE_PRIVATE;
}

/* Only the search for races wants it. */
static LLVMValueRef build_written_value(LLVMBuilderRef builder, struct access access)
{
    if (may_be_shared(access) && access.source)
        return LLVMBuildPointerCast(builder, access.source, pointer_type(SPACE_PRIVATE), "");
    if (!may_be_shared(access) || !LLVMIsAStoreInst(access.instruction) || access.bits & ACCESS_ATOMIC)
        return LLVMConstNull(pointer_type(SPACE_PRIVATE));
    LLVMValueRef copy = build_variable(builder, accessed_type(access.instruction));
    set_name(copy, TEMPORARY_PREFIX);
    LLVMBuildStore(builder, LLVMGetOperand(access.instruction, 0), copy);
    return copy;
}

/* Returns the address of its marks, as build_marks_address does, and leaves the builder at the access. */
static LLVMValueRef guard_access(struct checked_function *f, struct access access)
{
    LLVMBuilderRef builder = f->builder;
    struct bounds_values bounds = bounds_of(f, access.pointer);
    LLVMValueRef origin = bounds.parts[BOUNDS_ORIGIN];
    LLVMPositionBuilderBefore(builder, access.instruction);
    LLVMValueRef is_allowed = build_is_plainly_allowed(builder, access, bounds.parts);
    if (is_allowed == LLVMConstAllOnes(LLVMInt1Type()))
        return build_marks_address(f, access.pointer, bounds, NULL);
    if (may_be_shared(access) && LLVMIsAStoreInst(access.instruction)) /* The fourth part of a float3 is undefined. */
        LLVMSetOperand(access.instruction, 0, LLVMBuildFreeze(builder, LLVMGetOperand(access.instruction, 0), ""));

    LLVMBasicBlockRef usual = split_before(builder, access.instruction);
    LLVMBasicBlockRef allowed = LLVMGetInstructionParent(access.instruction), doubt = append_block(builder, "doubt");
    build_likely_branch(builder, is_allowed, allowed, doubt);
    LLVMPositionBuilderAtEnd(builder, doubt);
    LLVMValueRef verdict = BUILD_HOOK(f, examine, LLVMInt64Type(), site_of(f, access.instruction), f->item,
                                      const_i32(access.bits), build_written_value(builder, access), access.bytes,
                                      bounds.parts[BOUNDS_OFFSET], bounds.parts[BOUNDS_SIZE], origin);
    /* Where the origin shows that the verdict must be no, the optimiser sees no way back into the kernel. */
    LLVMValueRef is_refused =
        LLVMBuildOr(builder, LLVMBuildIsNull(builder, verdict, ""),
                    build_lacks_bits(builder, origin, ORIGIN_LOCAL | ORIGIN_WATCHED | ORIGIN_UNKNOWN), "");
    LLVMBuildCondBr(builder, is_refused, return_at_once(f), allowed);

    LLVMPositionBuilderBefore(builder, access.instruction);
    LLVMValueRef either = LLVMBuildPhi(builder, LLVMInt64Type(), "");
    LLVMAddIncoming(either, (LLVMValueRef[]){const_i64(VERDICT_ALLOWED), verdict}, (LLVMBasicBlockRef[]){usual, doubt},
                    2);
    return build_marks_address(f, access.pointer, bounds, either);
}

static void build_synchronisation(struct checked_function *f, LLVMValueRef before, LLVMValueRef site,
                                  enum synchronisation kind)
{
    LLVMPositionBuilderBefore(f->builder, before);
    BUILD_HOOK(f, synchronise, LLVMVoidType(), site, f->item, const_i32(kind));
}

static bool is_ordered(LLVMValueRef atomic)
{
    return (LLVMIsAAtomicCmpXchgInst(atomic) ? LLVMGetCmpXchgSuccessOrdering(atomic) : LLVMGetOrdering(atomic)) >
           LLVMAtomicOrderingMonotonic;
}

static void guard_single_access(struct checked_function *f, LLVMValueRef instruction)
{
    uint32_t bits = (LLVMIsALoadInst(instruction) ? 0 : ACCESS_WRITES) | (is_atomic(instruction) ? ACCESS_ATOMIC : 0);
    if (LLVMGetVolatile(instruction) &&
        (LLVMIsALoadInst(instruction) || space_reached_by(address_of(instruction)) == SPACE_GLOBAL))
        bits |= ACCESS_VOLATILE;
    if (LLVMIsALoadInst(instruction) && map_get(&f->stale_reads, instruction))
        bits |= ACCESS_MAY_BE_STALE;
    if (LLVMIsAStoreInst(instruction) && is_pointer(LLVMGetOperand(instruction, 0)))
        remember_bounds(f, instruction, address_of(instruction), LLVMGetOperand(instruction, 0));
    LLVMValueRef marks = guard_access(
        f, (struct access){instruction, address_of(instruction), const_i64(accessed_bytes(instruction)), bits, NULL});
    if (marks && bits & ACCESS_WRITES)
        map_put(&f->marks_of_writes, instruction, marks);
    if (marks && !LLVMIsAStoreInst(instruction))
        map_put(&f->marks, instruction, load_marks(f, marks, LLVMTypeOf(instruction)));
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (bits & ACCESS_ATOMIC && (f->checked->has_fences || is_ordered(instruction)))
        build_synchronisation(f, next, f->caller_site, SYNC_ATOMIC);
    if (bits & (ACCESS_ATOMIC | ACCESS_VOLATILE))
        return_if_stopped(f, next);
}

static void guard_block_access(struct checked_function *f, LLVMValueRef call)
{
    LLVMPositionBuilderBefore(f->builder, call);
    LLVMValueRef bytes = LLVMBuildZExt(f->builder, LLVMGetOperand(call, 2), LLVMInt64Type(), "");
    LLVMValueRef source = LLVMIsAMemSetInst(call) ? NULL : LLVMGetOperand(call, 1);
    uint32_t read = map_get(&f->stale_reads, call) ? ACCESS_MAY_BE_STALE : 0;
    LLVMValueRef from = source ? guard_access(f, (struct access){call, source, bytes, read, NULL}) : NULL;
    LLVMValueRef to = guard_access(f, (struct access){call, LLVMGetOperand(call, 0), bytes, ACCESS_WRITES,
                                                      LLVMIsAMemCpyInst(call) ? source : NULL});
    copy_marks(f, to, from, bytes);
}

void guard_instruction(struct checked_function *f, LLVMValueRef instruction)
{
    if (address_of(instruction)) {
        guard_single_access(f, instruction);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        guard_block_access(f, instruction);
    } else if (is_barrier(instruction)) {
        build_synchronisation(f, instruction, make_site(f->checked, LLVMInstructionGetDebugLoc(instruction)),
                              SYNC_BARRIER);
        return_if_stopped(f, LLVMGetNextInstruction(instruction));
    } else if (calls(instruction, "__clarion_sub_group_barrier")) {
        build_synchronisation(f, instruction, f->caller_site, SYNC_SUB_GROUP_BARRIER);
    } else if (LLVMIsAReturnInst(instruction) && f->function == f->checked->item->function) {
        if (f->checked->item->has_barriers)
            build_synchronisation(f, instruction, f->caller_site, SYNC_RETURN);
    } else if (LLVMIsAReturnInst(instruction) && operand_count(instruction) &&
               is_pointer(LLVMGetOperand(instruction, 0))) {
        remember_bounds(f, instruction, NULL, LLVMGetOperand(instruction, 0));
    }
}
