#include "compiler/cpu/late.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/passes.h"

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

static void look_first(LLVMBuilderRef builder, LLVMValueRef atomic)
{
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(atomic);
    LLVMValueRef next = LLVMGetNextInstruction(atomic);
    LLVMBasicBlockRef paths[] = {split_before(builder, atomic), LLVMInsertBasicBlock(rest, "update")};
    LLVMValueRef seen = build_aligned_load(builder, LLVMTypeOf(atomic), address_of(atomic), LLVMGetAlignment(atomic));
    LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
    LLVMSetVolatile(seen, true);
    LLVMValueRef stays = LLVMBuildICmp(builder, LLVMIntEQ, build_updated_value(builder, atomic, seen), seen, "");
    LLVMBuildCondBr(builder, stays, rest, paths[1]);
    LLVMPositionBuilderAtEnd(builder, paths[1]);
    move_instruction(builder, atomic);
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderBefore(builder, next);
    LLVMValueRef old = LLVMBuildPhi(builder, LLVMTypeOf(atomic), "");
    LLVMReplaceAllUsesWith(atomic, old);
    LLVMAddIncoming(old, (LLVMValueRef[]){seen, atomic}, paths, 2);
}

bool skip_idle_atomics(LLVMModuleRef module)
{
    value_list atomics = {0};
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (may_be_idle(instruction))
                PUSH(atomics, instruction);
    FOR_EACH (atomic, atomics) {
        LLVMBuilderRef builder = builder_before(*atomic);
        look_first(builder, *atomic);
        LLVMDisposeBuilder(builder);
    }
    return atomics.count;
}
