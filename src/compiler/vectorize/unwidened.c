#include "compiler/vectorize/unwidened.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/turns.h"
#include "compiler/vectorize/prices.h"

#include <math.h>

static const double load_slots = 0.7, store_slots = 1.7, barrier_slots = 7, turn_slots = 1, slots_per_cycle = 3.3;

/* In cycles. An exit costs more than its misprediction, since the next work-item cannot start early. */
static const double load_latency = 5, scattered_wait = 0.3, guessed_branch = 6.5, guessed_exit = 65;

static const double chain_delay = 1.25;

/* For a block of a loop. Nested tests mostly guard against rare cases, so their chances do not multiply. */
static const double least_chance = 0.6;

/* One turn of a loop less its inner loops, or all that is outside any. */
struct turn {
    double slots, waits;
    bool has_barrier;
};

struct estimate {
    const struct divergence *divergence;
    double *chances;    /* by block: that a work-item comes there, in a turn of each loop around it */
    struct turn *turns; /* by header, and at 0 for the rest */
    struct map since_phis;
};

/* Whether the work-item's own data decide the block's branch. */
static bool is_guess(const struct divergence *divergence, const struct block *block)
{
    return block->successors.count > 1 && flow_of(divergence, block)->branch == BRANCH_DIVERGENT &&
           !has_rare_side(block) && !leaves_loop(block) &&
           !tests_position(divergence, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)));
}

/* Any other branch counts as taken both ways, as it does for a packet. */
static double chance_of(const struct estimate *estimate, const struct block *block)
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
        chance += estimate->chances[(has_left ? (*before)->loop->header : *before)->index] /
                  (is_guess(estimate->divergence, *before) ? 2 : 1);
    }
    if (chance > 0 && block->loop && !is_header(block))
        chance = fmax(chance, least_chance * estimate->chances[block->loop->header->index]);
    if (block->successors.count == 1 && is_header(block->successors.items[0]) &&
        !is_back_edge(block, block->successors.items[0]))
        chance *= 2; /* A loop is seldom empty. */
    return fmin(chance, block->parent ? estimate->chances[block->parent->index] : 1);
}

static double since_phis(const struct estimate *estimate, LLVMValueRef value, const struct loop *loop)
{
    const double *cycles = map_get(&estimate->since_phis, value);
    return cycles && block_holding(estimate->divergence->cfg, value)->loop == loop ? *cycles : -INFINITY;
}

static struct turn *turn_of(const struct estimate *estimate, const struct block *block)
{
    return &estimate->turns[block->loop ? block->loop->header->index : 0];
}

static struct price price_unwidened(const struct divergence *divergence, const struct block *block,
                                    LLVMValueRef instruction)
{
    if (address_of(instruction))
        return (struct price){LLVMIsALoadInst(instruction) ? load_slots : store_slots, load_latency};
    if (is_barrier(instruction))
        return (struct price){barrier_slots, 0};
    bool is_hoisted = !block->loop && is_uniform(shape_of(divergence, instruction));
    return is_hoisted || LLVMIsAPHINode(instruction) ? (struct price){0} : scalar_price_of(instruction);
}

static void add_instruction(struct estimate *estimate, const struct block *block, LLVMValueRef instruction)
{
    const struct divergence *divergence = estimate->divergence;
    struct turn *turn = turn_of(estimate, block);
    double chance = estimate->chances[block->index];
    struct price price = price_unwidened(divergence, block, instruction);
    turn->slots += chance * price.slots;
    turn->has_barrier |= is_barrier(instruction);
    if (LLVMIsALoadInst(instruction) && pattern_of(divergence, instruction) == PATTERN_SCATTERED &&
        space_reached_by(address_of(instruction)) == SPACE_GLOBAL)
        turn->waits += chance * scattered_wait;
    double *cycles = NEW(double, 1);
    if (!LLVMIsAPHINode(instruction) || !is_header(block)) {
        *cycles = -INFINITY;
        for (unsigned i = 0; i < operand_count(instruction); i++)
            *cycles = fmax(*cycles, since_phis(estimate, LLVMGetOperand(instruction, i), block->loop));
    }
    *cycles += chance * price.latency;
    map_put(&estimate->since_phis, instruction, cycles);
}

static double recurrence_of(const struct estimate *estimate, const struct loop *loop)
{
    double cycles = 0;
    FOR_EACH_PHI (phi, loop->header->ref)
        for (unsigned i = 0; i < operand_count(phi); i++)
            cycles = fmax(cycles, since_phis(estimate, LLVMGetOperand(phi, i), loop));
    return cycles;
}

/* The block is a loop's header, or the entry. */
static double cost_from(const struct estimate *estimate, const struct block *block)
{
    const struct turn *turn = turn_of(estimate, block);
    const struct loop *loop = block->loop;
    double chance = estimate->chances[block->index];
    double work = (turn->slots + chance * turn_slots) / slots_per_cycle;
    double chain = loop && !turn->has_barrier ? chain_delay * recurrence_of(estimate, loop) : 0;
    double cycles = cbrt(work * work * work + chain * chain * chain) + turn->waits;
    if (!loop)
        return cycles;
    double exit = flow_of(estimate->divergence, block)->heads_divergent_loop ? chance * guessed_exit : 0;
    return likely_runs(loop) * (likely_turns(loop) * cycles + exit);
}

double cost_unwidened(const struct divergence *divergence)
{
    node_list order = divergence->cfg->order;
    struct estimate estimate = {divergence, NEW(double, order.count), NEW(struct turn, order.count), {0}};
    FOR_EACH (each, order) {
        const struct block *block = *each;
        if (!block->ref) {
            estimate.chances[block->index] = block->parent ? estimate.chances[block->parent->index] : 1;
            continue;
        }
        double chance = estimate.chances[block->index] = chance_of(&estimate, block);
        FOR_EACH_INSTRUCTION (instruction, block->ref)
            add_instruction(&estimate, block, instruction);
        turn_of(&estimate, block)->waits += is_guess(divergence, block) ? chance * guessed_branch : 0;
    }
    double cost = 0;
    FOR_EACH (block, order)
        if ((*block)->ref && ((*block)->index == 0 || is_header(*block)))
            cost += cost_from(&estimate, *block);
    return cost;
}
