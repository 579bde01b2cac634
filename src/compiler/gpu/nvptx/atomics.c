/* Atomic operations and fences in PTX. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/support/map.h"

#include <string.h>

static void build_fence(LLVMBuilderRef builder, LLVMAtomicOrdering order, bool within_group)
{
    const char *text =
        arena_format("fence.%s.%s;", order == LLVMAtomicOrderingSequentiallyConsistent ? "sc" : "acq_rel",
                     within_group ? "cta" : "gpu");
    build_assembly(builder, text, "~{memory}", LLVMFunctionType(LLVMVoidType(), NULL, 0, false), NULL);
}

static void relax_between_fences(LLVMBuilderRef builder, LLVMValueRef access)
{
    bool exchanges = LLVMIsAAtomicCmpXchgInst(access), is_local = space_reached_by(address_of(access)) == SPACE_LOCAL;
    LLVMAtomicOrdering order = exchanges ? LLVMGetCmpXchgSuccessOrdering(access) : LLVMGetOrdering(access);
    if (order > LLVMAtomicOrderingAcquire)
        build_fence(builder, order, is_local);
    position_after(builder, access);
    if (order >= LLVMAtomicOrderingAcquire && order != LLVMAtomicOrderingRelease && !LLVMIsAStoreInst(access))
        build_fence(builder, LLVMAtomicOrderingAcquire, is_local);
    /* To the GPU, a volatile load or store is a relaxed atomic one. */
    if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) {
        LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
        LLVMSetVolatile(access, true);
        return;
    }
    if (exchanges) {
        LLVMSetCmpXchgSuccessOrdering(access, LLVMAtomicOrderingMonotonic);
        LLVMSetCmpXchgFailureOrdering(access, LLVMAtomicOrderingMonotonic);
    } else {
        LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
    }
    LLVMSetAtomicSyncScopeID(access, LLVMGetSyncScopeID(LLVMGetGlobalContext(), "device", strlen("device")));
}

static LLVMValueRef build_relaxed(LLVMBuilderRef builder, LLVMAtomicRMWBinOp operation, LLVMValueRef model,
                                  LLVMValueRef operand)
{
    return LLVMBuildAtomicRMWSyncScope(builder, operation, address_of(model), operand, LLVMAtomicOrderingMonotonic,
                                       LLVMGetAtomicSyncScopeID(model));
}

/* A zero can change only -0, so one exchange does it, however many threads compete. */
static LLVMValueRef add_zero(LLVMBuilderRef builder, LLVMValueRef sum, LLVMValueRef zero)
{
    LLVMValueRef exchange = LLVMBuildAtomicCmpXchgSyncScope(
        builder, address_of(sum), const_i32(1U << 31), LLVMBuildBitCast(builder, zero, LLVMInt32Type(), ""),
        LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, LLVMGetAtomicSyncScopeID(sum));
    return LLVMBuildBitCast(builder, LLVMBuildExtractValue(builder, exchange, 0, ""), LLVMFloatType(), "");
}

/* In global memory the GPU's addition of floats takes denormals for zero. That cannot show with an addend of 2^-100 or
 * more. A smaller one is subtracted with the opposite sign, of which LLVM makes a loop of exchanges. */
static void keep_denormals(LLVMBuilderRef builder, LLVMValueRef sum)
{
    LLVMTypeRef type = LLVMFloatType();
    LLVMValueRef addend = LLVMGetOperand(sum, 1);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(sum);
    split_before(builder, sum);
    LLVMBasicBlockRef small = append_block(builder, "");
    LLVMBasicBlockRef ways[] = {append_block(builder, ""), append_block(builder, ""), append_block(builder, "")};
    LLVMValueRef size = build_intrinsic(builder, "llvm.fabs", &type, 1, &addend, 1), olds[3];
    build_likely_branch(builder, LLVMBuildFCmp(builder, LLVMRealUGE, size, LLVMConstReal(type, 0x1p-100), ""), ways[0],
                        small);
    LLVMPositionBuilderAtEnd(builder, small);
    LLVMBuildCondBr(builder, LLVMBuildFCmp(builder, LLVMRealOEQ, addend, LLVMConstNull(type), ""), ways[1], ways[2]);
    for (unsigned way = 0; way < COUNT_OF(ways); way++) {
        LLVMPositionBuilderAtEnd(builder, ways[way]);
        if (way == 0)
            olds[way] = build_relaxed(builder, LLVMAtomicRMWBinOpFAdd, sum, addend);
        else if (way == 1)
            olds[way] = add_zero(builder, sum, addend);
        else
            olds[way] = build_relaxed(builder, LLVMAtomicRMWBinOpFSub, sum, LLVMBuildFNeg(builder, addend, ""));
        LLVMBuildBr(builder, rest);
    }
    LLVMPositionBuilderBefore(builder, sum);
    LLVMValueRef old = LLVMBuildPhi(builder, type, "");
    LLVMAddIncoming(old, olds, ways, COUNT_OF(ways));
    replace_instruction(sum, old);
}

static LLVMValueRef bits_if_nan(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef otherwise)
{
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, value, value, ""),
                           LLVMBuildBitCast(builder, value, LLVMInt16Type(), ""), otherwise, "");
}

/* The GPU's sum of halves has only one NaN. That is then exchanged for the one that a CPU would have given. */
static void keep_nan(LLVMBuilderRef builder, LLVMValueRef old, bool subtracts)
{
    enum { GPU_NAN = 0x7fff, NEW_NAN = 0xfe00, QUIET_BIT = 0x200 };
    LLVMTypeRef bits = LLVMInt16Type();
    LLVMValueRef operand = LLVMGetOperand(old, 1);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(old);
    split_before(builder, LLVMGetNextInstruction(old));
    LLVMBasicBlockRef mend = append_block(builder, "");
    LLVMValueRef sum = LLVMBuildBinOp(builder, subtracts ? LLVMFSub : LLVMFAdd, old, operand, "");
    build_likely_branch(builder, LLVMBuildFCmp(builder, LLVMRealORD, sum, sum, ""), rest, mend);
    LLVMPositionBuilderAtEnd(builder, mend);
    LLVMValueRef nan = bits_if_nan(builder, old, bits_if_nan(builder, operand, LLVMConstInt(bits, NEW_NAN, false)));
    LLVMBuildAtomicCmpXchgSyncScope(builder, address_of(old), LLVMConstInt(bits, GPU_NAN, false),
                                    LLVMBuildOr(builder, nan, LLVMConstInt(bits, QUIET_BIT, false), ""),
                                    LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic,
                                    LLVMGetAtomicSyncScopeID(old));
    LLVMBuildBr(builder, rest);
}

static void lower_real_sum(LLVMBuilderRef builder, LLVMValueRef change)
{
    bool subtracts = LLVMGetAtomicRMWBinOp(change) == LLVMAtomicRMWBinOpFSub;
    if (LLVMTypeOf(change) == LLVMHalfType() && (subtracts || LLVMGetAtomicRMWBinOp(change) == LLVMAtomicRMWBinOpFAdd))
        keep_nan(builder, change, subtracts);
    if (subtracts) {
        LLVMPositionBuilderBefore(builder, change);
        LLVMSetOperand(change, 1, LLVMBuildFNeg(builder, LLVMGetOperand(change, 1), ""));
        LLVMSetAtomicRMWBinOp(change, LLVMAtomicRMWBinOpFAdd);
    }
    if (LLVMGetAtomicRMWBinOp(change) == LLVMAtomicRMWBinOpFAdd && LLVMTypeOf(change) == LLVMFloatType() &&
        space_reached_by(address_of(change)) != SPACE_LOCAL)
        keep_denormals(builder, change);
}

void lower_atomics(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (!LLVMIsAFenceInst(*instruction) && !is_atomic(*instruction))
            continue;
        LLVMBuilderRef builder = builder_before(*instruction);
        if (LLVMIsAFenceInst(*instruction)) {
            build_fence(builder, LLVMGetOrdering(*instruction), false);
            LLVMInstructionEraseFromParent(*instruction);
        } else {
            relax_between_fences(builder, *instruction);
            if (LLVMIsAAtomicRMWInst(*instruction))
                lower_real_sum(builder, *instruction);
        }
        LLVMDisposeBuilder(builder);
    }
}
