/* A loop of compare-and-swap starts from a plain read, which may race with other work-items' swaps and do no harm: a
 * stale value only makes the first try fail. The same goes for a read that spares an atomic minimum or maximum. */
#include "compiler/check/checked.h"

static bool corrects_stale_value(LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicRMWInst(instruction))
        return LLVMIsAAtomicCmpXchgInst(instruction);
    switch (LLVMGetAtomicRMWBinOp(instruction)) {
    case LLVMAtomicRMWBinOpXchg:
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpMax:
    case LLVMAtomicRMWBinOpUMin:
    case LLVMAtomicRMWBinOpUMax: return true;
    default: return false;
    }
}

/* Walks back from each of those, as far as a barrier. The set gains what is no read too, which saves walking twice. */
void find_stale_reads(struct checked_function *f)
{
    value_list starts = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, f->function)
        if (corrects_stale_value(instruction))
            PUSH(starts, instruction);
    while (starts.count) {
        LLVMValueRef at = starts.items[--starts.count];
        LLVMBasicBlockRef block = LLVMGetInstructionParent(at);
        while (at && !is_barrier(at) && set_add(&f->stale_reads, at))
            at = LLVMGetPreviousInstruction(at);
        block_list earlier = at ? (block_list){0} : predecessors_of(block);
        FOR_EACH (predecessor, earlier)
            PUSH(starts, LLVMGetBasicBlockTerminator(*predecessor));
    }
}
