#include "compiler/vectorize/full_packets.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"
#include "compiler/analysis/pattern.h"
#include "compiler/vectorize/profile.h"

enum { LARGEST_COPY = 300 };

/* All packets must stop at the same barrier, and not at copies of it. */
static bool may_copy(const struct divergence *divergence, unsigned first, unsigned end)
{
    unsigned size = 0;
    for (unsigned i = first; i < end; i++) {
        if (!divergence->cfg->order.items[i]->ref)
            continue;
        FOR_EACH_INSTRUCTION (instruction, divergence->cfg->order.items[i]->ref)
            if (is_barrier(instruction) || LLVMIsAAllocaInst(instruction) || ++size > LARGEST_COPY)
                return false;
    }
    return true;
}

static bool has_regular_end(const struct divergence *divergence, const struct loop *loop, LLVMValueRef condition)
{
    bool joins_tests = is_made_in(divergence->cfg, loop, condition) && LLVMIsASelectInst(condition);
    for (unsigned i = 0; joins_tests && i < operand_count(condition); i++)
        if (!has_regular_end(divergence, loop, LLVMGetOperand(condition, i)))
            return false;
    return joins_tests || is_uniform(shape_of(divergence, condition)) ||
           is_foreseeable(divergence->cfg, loop, condition);
}

bool stays_full(const struct divergence *divergence, const struct loop *loop)
{
    const struct block *latch = latch_of(loop);
    const struct flow *flow = flow_of(divergence, latch);
    if (flow->branch != BRANCH_DIVERGENT || flow->mask_owner != loop->header)
        return false;
    for (unsigned i = loop->header->index; i < loop->end->index; i++)
        FOR_EACH (to, divergence->cfg->order.items[i]->successors)
            if (i != latch->index && !loop_contains(loop, *to))
                return false;
    return has_regular_end(divergence, loop, LLVMGetCondition(back_branch_of(loop))) && !is_ragged(divergence, loop) &&
           may_copy(divergence, loop->header->index, loop->end->index);
}

/* As `id == 0` does, on one side. */
static bool admits_one_lane(LLVMValueRef condition, bool answer)
{
    return LLVMIsAICmpInst(condition) && LLVMGetICmpPredicate(condition) == (answer ? LLVMIntEQ : LLVMIntNE);
}

bool is_for_one_item(const struct divergence *divergence, const struct block *block)
{
    for (; block->parent; block = block->parent) {
        const struct block *before = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
        if (!before || flow_of(divergence, before)->branch == BRANCH_UNIFORM)
            continue;
        LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(before->ref));
        if (!leaves_loop(before) && tests_position(divergence, condition) &&
            admits_one_lane(condition, before->successors.items[0] == block))
            return true;
    }
    return false;
}

/* Local memory is accessed whole anyway. */
static bool suffers_from_mask(const struct divergence *divergence, LLVMValueRef instruction)
{
    if (!address_of(instruction) || is_atomic(instruction))
        return false;
    enum access_pattern pattern = pattern_of(divergence, instruction);
    return pattern > PATTERN_CONTIGUOUS ||
           (pattern == PATTERN_CONTIGUOUS && space_reached_by(address_of(instruction)) == SPACE_GLOBAL);
}

bool is_entered_full(const struct divergence *divergence, const struct block *block)
{
    if (!block->ref || block->predecessors.count != 1 || flow_of(divergence, block)->mask_owner != block ||
        is_unexpected(block->ref))
        return false;
    const struct block *before = block->predecessors.items[0];
    if (flow_of(divergence, before)->branch != BRANCH_DIVERGENT || before->loop != block->loop)
        return false;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(before->ref));
    if (!tests_position(divergence, condition) || admits_one_lane(condition, before->successors.items[0] == block))
        return false;
    unsigned accesses = 0;
    for (unsigned i = block->index; i < block->subtree_end; i++) {
        const struct block *part = divergence->cfg->order.items[i];
        if (!part->ref || part->loop != block->loop)
            return false;
        FOR_EACH_INSTRUCTION (instruction, part->ref)
            accesses += suffers_from_mask(divergence, instruction);
    }
    return accesses && may_copy(divergence, block->index, block->subtree_end);
}
