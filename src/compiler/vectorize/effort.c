#include "compiler/vectorize/effort.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/turns.h"
#include "compiler/vectorize/prices.h"

#include <math.h>

static const double slots_of_lane_access = 3;

static void add_block(const struct item *item, const struct divergence *divergence, const struct block *block,
                      const struct loop *loop, struct effort *effort)
{
    double runs = is_unexpected(block->ref) ? 0 : 1;
    for (const struct loop *inner = block->loop; inner && inner != loop; inner = inner->parent)
        runs *= likely_turns(inner);
    bool is_inside = loop_contains(loop, block);
    FOR_EACH_INSTRUCTION (instruction, block->ref) {
        bool goes_by_lanes = address_of(instruction) && pattern_of(divergence, instruction) > PATTERN_CONTIGUOUS;
        double slots = address_of(instruction) ? 1 : price_of(instruction, item->variant->level).slots;
        slots += goes_by_lanes * slots_of_lane_access * divergence->options.width;
        *(is_inside ? &effort->of_turn : &effort->of_rest) += runs * slots;
        effort->lane_accesses += runs * (is_inside && goes_by_lanes);
    }
}

struct effort effort_from(const struct item *item, const struct divergence *divergence, const struct loop *loop)
{
    struct effort effort = {0};
    for (unsigned i = loop->header->index; i < divergence->cfg->order.count; i++)
        if (divergence->cfg->order.items[i]->ref)
            add_block(item, divergence, divergence->cfg->order.items[i], loop, &effort);
    return effort;
}

const struct loop *costliest_divergent_loop(const struct item *item, const struct divergence *divergence)
{
    const struct loop *best = NULL;
    double most = 0;
    FOR_EACH (block, divergence->cfg->order) {
        if (!flow_of(divergence, *block)->heads_divergent_loop || (*block)->loop->parent)
            continue;
        struct effort effort = effort_from(item, divergence, (*block)->loop);
        if (effort.of_turn > most) {
            most = effort.of_turn;
            best = (*block)->loop;
        }
    }
    return best;
}

unsigned idle_turns_worth(double slots, struct effort effort, const struct divergence *divergence)
{
    return (unsigned)fmin(ceil(slots / effort.of_turn * divergence->options.width), INT32_MAX);
}
