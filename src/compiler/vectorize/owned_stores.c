/* In `out[i] = 0; if (hit) out[i] = 1;` the element is the work-item's own, or the first store would race. So the
 * second needs no mask, which is slow without AVX-512: idle lanes write back what they find. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"

static bool may_hand_over_memory(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (is_atomic(instruction) || LLVMIsAFenceInst(instruction) ||
            (LLVMIsACallInst(instruction) && has_side_effects(instruction)))
            return true;
    return false;
}

static bool is_plain_store_to(LLVMValueRef instruction, LLVMValueRef pointer)
{
    return LLVMIsAStoreInst(instruction) && address_of(instruction) == pointer && !LLVMGetVolatile(instruction);
}

bool repeats_store_of_all_lanes(const struct widener *w, LLVMValueRef store)
{
    const struct divergence *divergence = w->divergence;
    if (!w->mask || w->options.is_masked || w->options.has_fast_gather ||
        pattern_of(divergence, store) != PATTERN_CONTIGUOUS)
        return false;
    const struct block *block = block_holding(divergence->cfg, store);
    FOR_EACH_USE (use, address_of(store)) {
        LLVMValueRef other = LLVMGetUser(use);
        const struct block *earlier =
            is_plain_store_to(other, address_of(store)) ? block_holding(divergence->cfg, other) : NULL;
        if (earlier && !flow_of(divergence, earlier)->mask_owner->parent && earlier->index < block->index &&
            block->index < earlier->subtree_end && accessed_type(other) == accessed_type(store))
            return !may_hand_over_memory(divergence->cfg->function);
    }
    return false;
}
