#include "compiler/analysis/guards.h"

/* Whether every path from the block's parent leads to it. */
static bool follows_parent(const struct cfg *cfg, const struct block *block)
{
    struct map reached = {0};
    set_add(&reached, block->parent);
    for (unsigned i = block->parent->index; i < block->index; i++) {
        if (!map_get(&reached, cfg->order.items[i]))
            continue;
        FOR_EACH (successor, cfg->order.items[i]->successors) {
            if ((*successor)->index > block->index)
                return false;
            set_add(&reached, *successor);
        }
    }
    return true;
}

static bool add_guard(const struct block *from, const struct block *to, guard_list *guards)
{
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(from->ref));
    if (branch && LLVMIsConditional(branch))
        PUSH(*guards, {branch, to->ref});
    return branch && (!LLVMIsConditional(branch) || LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1));
}

bool find_guards(const struct cfg *cfg, const struct block *top, const struct block *block, guard_list *guards)
{
    if (block->loop != top->loop)
        return false;
    for (; block != top; block = block->parent)
        if (!follows_parent(cfg, block) &&
            (block->predecessors.count > 1 || block->predecessors.items[0] != block->parent ||
             !add_guard(block->parent, block, guards)))
            return false;
    return true;
}

bool find_guards_of_edge(const struct cfg *cfg, const struct block *top, const struct block *block,
                         const struct block *successor, guard_list *guards)
{
    return find_guards(cfg, top, block, guards) && add_guard(block, successor, guards);
}

bool holds_if_true(struct guard guard)
{
    return LLVMGetSuccessor(guard.branch, 0) == guard.to;
}
