#include "compiler/vectorize/unwidened.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/chances.h"
#include "compiler/analysis/foresight.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/turns.h"
#include "compiler/vectorize/full_packets.h"
#include "compiler/vectorize/prices.h"

#include <math.h>

static const double load_slots = 0.5, store_slots = 1.6, atomic_slots = 3, barrier_slots = 10.5, turn_slots = 1.1;
static const double slots_per_cycle = 2.7, share_of_reals = 1.6; /* which have fewer units */

/* In cycles. An exit costs more than its misprediction, since the next work-item cannot start early. */
static const double load_latency = 5, scattered_wait = 0.3, jump_wait = 2.7, guessed_branch = 6.75, guessed_exit = 59;

static const double chain_delay = 0.86; /* The next work-item starts before a chain has ended. */

/* One turn of a loop less its inner loops, or all that is outside any. */
struct turn {
    double slots, waits;
    bool has_barrier;
};

struct estimate {
    const struct divergence *divergence;
    double group_size;
    const double *chances;
    struct turn *turns; /* by header, and at 0 for the rest */
    struct map since_phis;
};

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
    if (is_atomic(instruction))
        return (struct price){atomic_slots, load_latency};
    if (address_of(instruction))
        return (struct price){LLVMIsALoadInst(instruction) ? load_slots : store_slots, load_latency};
    if (is_barrier(instruction))
        return (struct price){barrier_slots, 0};
    bool is_hoisted = !block->loop && is_uniform(shape_of(divergence, instruction));
    struct price price = is_hoisted || LLVMIsAPHINode(instruction) ? (struct price){0} : scalar_price_of(instruction);
    price.slots *= LLVMCanValueUseFastMathFlags(instruction) ? share_of_reals : 1;
    return price;
}

/* Neighbours that would have shared a line in a packet each wait for it, if they go far before the next one starts. */
static double wait_for(const struct divergence *divergence, const struct block *block, LLVMValueRef pointer)
{
    struct shape address = shape_of(divergence, pointer);
    if (address.kind != SHAPE_LINEAR)
        return scattered_wait;
    bool jumps = block->loop ? !has_stride(address, 0) && !moves_little(divergence->cfg, block->loop, pointer)
                             : address.stride_is_dynamic;
    return jumps ? jump_wait : 0;
}

static void add_instruction(struct estimate *estimate, const struct block *block, LLVMValueRef instruction)
{
    const struct divergence *divergence = estimate->divergence;
    struct turn *turn = turn_of(estimate, block);
    double chance = estimate->chances[block->index];
    struct price price = price_unwidened(divergence, block, instruction);
    turn->slots += chance * price.slots;
    turn->has_barrier |= is_barrier(instruction);
    if (address_of(instruction) && space_reached_by(address_of(instruction)) == SPACE_GLOBAL)
        turn->waits += chance * wait_for(divergence, block, address_of(instruction));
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
    const struct divergence *divergence = estimate->divergence;
    bool ends_on_data = flow_of(divergence, block)->heads_divergent_loop && !stays_full(divergence, loop);
    double run = likely_turns(loop) * cycles + (ends_on_data ? chance * guessed_exit : 0);
    return likely_runs(loop) * run / (is_for_one_item(divergence, block) ? estimate->group_size : 1);
}

double cost_unwidened(const struct divergence *divergence, double group_size)
{
    node_list order = divergence->cfg->order;
    struct estimate estimate = {divergence, group_size, find_chances(divergence), NEW(struct turn, order.count), {0}};
    FOR_EACH (each, order) {
        const struct block *block = *each;
        if (!block->ref)
            continue;
        double chance = estimate.chances[block->index];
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
