#include "compiler/analysis/locks.h"

#include "compiler/analysis/cfg.h"

static bool is_exchange(LLVMValueRef instruction)
{
    return LLVMIsAAtomicCmpXchgInst(instruction) ||
           (LLVMIsAAtomicRMWInst(instruction) && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
}

static bool repeats_unchanged(const struct cfg *cfg, LLVMValueRef instruction)
{
    const struct block *block = block_holding(cfg, instruction);
    if (!block || !block->loop)
        return false;
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsAInstruction(operand) && loop_contains(block->loop, block_holding(cfg, operand)))
            return false;
    }
    return true;
}

bool spins_on_lock(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        const struct cfg *cfg = NULL;
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            if (!is_exchange(instruction) || !LLVMGetFirstUse(instruction))
                continue;
            cfg = cfg ? cfg : build_cfg(function);
            if (repeats_unchanged(cfg, instruction))
                return true;
        }
    }
    return false;
}
