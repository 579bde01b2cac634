#include "compiler/analysis/chances.h"

#include <math.h>

/* For a block of a loop. Nested tests mostly guard against rare cases, so their chances do not multiply. */
static const double least_chance = 0.6;

bool is_guess(const struct divergence *divergence, const struct block *block)
{
    return block->successors.count > 1 && flow_of(divergence, block)->branch == BRANCH_DIVERGENT &&
           !has_rare_side(block) && !leaves_loop(block) &&
           !tests_position(divergence, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)));
}

/* Any other branch counts as taken both ways, as it does for a packet. */
static double chance_of(const struct divergence *divergence, const double *chances, const struct block *block)
{
    if (!block->dominator || block->dominator == block)
        return 1;
    if (is_rare_side(block))
        return 0;
    double chance = 0;
    FOR_EACH (before, block->predecessors) {
        if (is_back_edge(*before, block))
            continue;
        bool has_left = (*before)->loop && !loop_contains((*before)->loop, block);
        chance +=
            chances[(has_left ? (*before)->loop->header : *before)->index] / (is_guess(divergence, *before) ? 2 : 1);
    }
    if (chance > 0 && block->loop && !is_header(block))
        chance = fmax(chance, least_chance * chances[block->loop->header->index]);
    if (block->successors.count == 1 && is_header(block->successors.items[0]) &&
        !is_back_edge(block, block->successors.items[0]))
        chance *= 2; /* A loop is seldom empty. */
    return fmin(chance, block->parent ? chances[block->parent->index] : 1);
}

const double *find_chances(const struct divergence *divergence)
{
    double *chances = NEW(double, divergence->cfg->order.count);
    FOR_EACH (each, divergence->cfg->order) {
        const struct block *block = *each;
        if (block->ref)
            chances[block->index] = chance_of(divergence, chances, block);
        else
            chances[block->index] = block->parent ? chances[block->parent->index] : 1;
    }
    return chances;
}
