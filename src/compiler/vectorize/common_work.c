#include "compiler/vectorize/common_work.h"

#include "compiler/analysis/access.h"
#include "compiler/support/internals.h"

enum { MOST_USES = 16 };

/* The block of the divergent branch at which the two part, in their own loop; or null. */
static const struct block *parting_of(const struct divergence *divergence, const struct block *a, const struct block *b)
{
    const struct block *parting = a;
    while (!dominates(parting, b))
        parting = parting->dominator;
    bool is_near = parting != a && parting != b && parting->loop == a->loop && parting->loop == b->loop;
    return is_near && flow_of(divergence, parting)->branch == BRANCH_DIVERGENT && !has_rare_side(parting) &&
                   !is_rare_side(a) && !is_rare_side(b)
               ? parting
               : NULL;
}

static bool has_operands_in(const struct cfg *cfg, const struct block *block, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, i));
        if (operand && !dominates(block_holding(cfg, operand), block))
            return false;
    }
    return true;
}

static bool merge_with_twin(const struct divergence *divergence, LLVMValueRef instruction)
{
    const struct cfg *cfg = divergence->cfg;
    LLVMValueRef source =
        LLVMGetOperand(instruction, LLVMIsConstant(LLVMGetOperand(instruction, 0)) && operand_count(instruction) > 1);
    if (LLVMIsConstant(source))
        return false;
    LLVMUseRef use = LLVMGetFirstUse(source);
    for (unsigned i = 0; use && i < MOST_USES; i++, use = LLVMGetNextUse(use)) {
        LLVMValueRef twin = LLVMGetUser(use);
        if (!are_identical(instruction, twin) || !block_holding(cfg, twin))
            continue;
        const struct block *parting = parting_of(divergence, block_holding(cfg, instruction), block_holding(cfg, twin));
        if (!parting || !has_operands_in(cfg, parting, twin))
            continue;
        LLVMBuilderRef builder = builder_before(LLVMGetBasicBlockTerminator(parting->ref));
        move_instruction(builder, twin);
        LLVMDisposeBuilder(builder);
        replace_instruction(instruction, twin);
        return true;
    }
    return false;
}

bool hoist_common_work(const struct divergence *divergence)
{
    bool has_any = false;
    FOR_EACH (block, divergence->cfg->order) {
        if (!(*block)->ref || !flow_of(divergence, *block)->is_reached ||
            !flow_of(divergence, *block)->mask_owner->parent)
            continue;
        LLVMValueRef next = LLVMGetFirstInstruction((*block)->ref);
        for (LLVMValueRef instruction = next; instruction; instruction = next) {
            next = LLVMGetNextInstruction(instruction);
            has_any |= can_run_anywhere(instruction) && merge_with_twin(divergence, instruction);
        }
    }
    return has_any;
}
