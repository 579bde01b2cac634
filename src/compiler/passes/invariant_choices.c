/* A builtin's branch for rare arguments ends in a phi, which LLVM does not move out of a loop. All that follows from it
 * stays there too, such as the whole logarithm in a power of one base. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/cfg.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/notes.h"

struct hoisting {
    const struct cfg *cfg;
    const struct loop *loop;
    LLVMBuilderRef builder; /* at the end of the preheader */
};

static bool is_outside(const struct hoisting *hoisting, LLVMValueRef value)
{
    return !LLVMIsAInstruction(value) || !loop_contains(hoisting->loop, block_holding(hoisting->cfg, value));
}

static bool has_operands_outside(const struct hoisting *hoisting, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < operand_count(instruction); i++)
        if (!is_outside(hoisting, LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

/* The block through which one side of a branch reaches the join, if it does so directly or through one block. */
static const struct block *arrival_of(const struct block *fork, unsigned side, const struct block *join)
{
    const struct block *arm = fork->successors.items[side];
    if (arm == join)
        return fork;
    return arm->predecessors.count == 1 && arm->successors.count == 1 && arm->successors.items[0] == join ? arm : NULL;
}

static bool choose_before_loop(const struct hoisting *hoisting, const struct block *join, LLVMValueRef phi)
{
    const struct block *fork = join->dominator;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork->ref);
    if (LLVMCountIncoming(phi) != 2 || !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        !is_outside(hoisting, LLVMGetCondition(branch)) || !has_operands_outside(hoisting, phi))
        return false;
    const struct block *taken = arrival_of(fork, 0, join), *other = arrival_of(fork, 1, join);
    if (!taken || !other || taken == other)
        return false;
    replace_instruction(phi, LLVMBuildSelect(hoisting->builder, LLVMGetCondition(branch),
                                             incoming_from(phi, taken->ref), incoming_from(phi, other->ref), ""));
    return true;
}

static bool hoist_from(const struct cfg *cfg, const struct loop *loop)
{
    struct hoisting hoisting = {cfg, loop, builder_before(LLVMGetBasicBlockTerminator(loop->header->dominator->ref))};
    bool has_chosen = false;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        LLVMValueRef next = block->ref && block->loop == loop ? LLVMGetFirstInstruction(block->ref) : NULL;
        for (LLVMValueRef instruction = next; instruction; instruction = next) {
            next = LLVMGetNextInstruction(instruction);
            if (LLVMIsAPHINode(instruction))
                has_chosen |= !is_header(block) && choose_before_loop(&hoisting, block, instruction);
            else if (can_run_anywhere(instruction) && has_operands_outside(&hoisting, instruction))
                move_instruction(hoisting.builder, instruction);
        }
    }
    LLVMDisposeBuilder(hoisting.builder);
    return has_chosen;
}

void hoist_invariant_choices(LLVMValueRef function, LLVMTargetMachineRef machine)
{
    const struct cfg *cfg = build_cfg(function);
    struct map seen = {0};
    bool has_any = false;
    FOR_EACH (block, cfg->order)
        if ((*block)->loop && (*block)->ref && has_rare_side(*block) && set_add(&seen, (*block)->loop))
            has_any |= hoist_from(cfg, (*block)->loop);
    if (!has_any)
        return;
    run_traced(LLVMGetGlobalParent(function), machine, "function(simplifycfg," HOIST ",simplifycfg)," NORMALISE);
    add_note("maths that is the same in each turn comes before the loop");
}
