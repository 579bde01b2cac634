#include "compiler/cpu/late.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/passes.h"

#define HAS_LOOKED "clarion.has_looked"

static bool may_be_idle(LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicRMWInst(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingMonotonic)
        return false;
    switch (LLVMGetAtomicRMWBinOp(instruction)) {
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpMax:
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpUMax:
    case LLVMAtomicRMWBinOpUMin: return space_reached_by(address_of(instruction)) != SPACE_LOCAL;
    default: return false;
    }
}

/* Lanes that share an address do better to combine their operands first. */
static bool suits_lanes(LLVMValueRef atomic)
{
    LLVMValueRef pointer = address_of(atomic);
    while (LLVMIsAGetElementPtrInst(pointer) && !offset_of(pointer).terms.count)
        pointer = LLVMGetOperand(pointer, 0);
    return !LLVMGetFirstUse(atomic) && LLVMIsAInstruction(pointer);
}

/* Returns the read. */
static LLVMValueRef look_first(LLVMBuilderRef builder, LLVMValueRef atomic)
{
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(atomic);
    LLVMValueRef next = LLVMGetNextInstruction(atomic);
    LLVMBasicBlockRef paths[] = {split_before(builder, atomic), LLVMInsertBasicBlock(rest, "update")};
    LLVMValueRef seen = build_aligned_load(builder, LLVMTypeOf(atomic), address_of(atomic), LLVMGetAlignment(atomic));
    LLVMValueRef stays = LLVMBuildICmp(builder, LLVMIntEQ, build_updated_value(builder, atomic, seen), seen, "");
    LLVMBuildCondBr(builder, stays, rest, paths[1]);
    LLVMPositionBuilderAtEnd(builder, paths[1]);
    move_instruction(builder, atomic);
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderBefore(builder, next);
    LLVMValueRef old = LLVMBuildPhi(builder, LLVMTypeOf(atomic), "");
    LLVMReplaceAllUsesWith(atomic, old);
    LLVMAddIncoming(old, (LLVMValueRef[]){seen, atomic}, paths, 2);
    if (!LLVMGetFirstUse(old))
        LLVMInstructionEraseFromParent(old);
    set_metadata(atomic, HAS_LOOKED, LLVMMDNode(NULL, 0));
    return seen;
}

bool skip_idle_atomics(LLVMValueRef function, bool is_to_be_widened)
{
    bool has_any = false;
    value_list instructions = instructions_of(function);
    FOR_EACH (atomic, instructions) {
        if (!may_be_idle(*atomic) || get_metadata(*atomic, HAS_LOOKED) || (is_to_be_widened && !suits_lanes(*atomic)))
            continue;
        LLVMBuilderRef builder = builder_before(*atomic);
        LLVMValueRef seen = look_first(builder, *atomic);
        LLVMDisposeBuilder(builder);
        if (!is_to_be_widened) {
            LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
            LLVMSetVolatile(seen, true);
        }
        has_any = true;
    }
    return has_any;
}
