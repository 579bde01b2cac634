#include "compiler/vectorize/plan.h"

#include "abi/launch.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/parallelism.h"
#include "compiler/analysis/pressure.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/profile.h"
#include "util/numbers.h"

#include <string.h>

enum {
    MAX_COPIES = 8, /* along lanes and rows together */
    MAX_ROWS = 4,
    LOOP_MASK_REGISTERS = 3,  /* for the lanes that stay, those that leave, and what they take along */
    COPIED_SIZE_LIMIT = 2400, /* instructions times copies, which is what compile time follows */
    INSTRUCTIONS_TO_PAY_FOR_GATHER = 20,
    ARITHMETIC_PER_ACCESS = 28,
    REGISTERS_OF_AN_ITEM = 4,
    INTERLEAVED_SIZE_LIMIT = 8000,
    CACHE_WAYS = 8,
    LONG_TILE = 8192,
    DRIFTING_TILE = 1024,
    SQUARE_TILE = 64,
    ORDERED_TILE = 256,
};

bool may_widen(const struct item *item)
{
    const struct variant *variant = item->variant;
    if (item->waiting == WAITS_WITHIN_GROUP)
        return false;
    if (uses_sub_groups(item))
        return true;
    if (item->reason_not_to_widen)
        return false;
    if (!variant->optimise || variant->width)
        return variant->optimise && variant->width > 1;
    return variant->extent[0] > 1 || variant->extent[1] > 1 || variant->extent[2] > 1;
}

static const char *reason_for_one_lane(const struct item *item)
{
    if (item->variant->check)
        return "it is checked";
    if (!item->variant->optimise)
        return "optimisation is off";
    if (item->waiting == WAITS_WITHIN_GROUP)
        return "a loop may wait for another work-item";
    if (item->reason_not_to_widen)
        return item->reason_not_to_widen;
    return item->variant->width ? "that width was asked for" : "the range or group has no more";
}

unsigned choose_lane_dimension(const struct item *item, unsigned lanes)
{
    const unsigned *extent = item->variant->extent;
    if (uses_sub_groups(item))
        return 0;
    unsigned best = 0;
    double best_cost = 0;
    for (unsigned dimension = 0; dimension < 3 && extent[1] * extent[2] > 1; dimension++) {
        if (extent[dimension] == 1)
            continue;
        /* A dimension that the kernel ignores looks cheap, but is surely not launched. */
        if (dimension && !LLVMGetFirstUse(LLVMGetParam(item->function, ITEM_GLOBAL_ID + dimension)) &&
            !LLVMGetFirstUse(LLVMGetParam(item->function, ITEM_LOCAL_ID + dimension)))
            continue;
        double cost = profile_of(analyse_along(item, dimension, lanes, false)).cost / smaller(lanes, extent[dimension]);
        if (best_cost == 0 || cost < 0.8 * best_cost) {
            best = dimension;
            best_cost = cost;
        }
    }
    return best;
}

/* How many registers' worth of work-items to run at once: enough to hide latency, while few values spill. */
static unsigned choose_copies(const struct divergence *divergence, const struct profile *profile,
                              struct registers registers)
{
    unsigned live = live_registers(divergence) + (profile->has_divergent_loop ? LOOP_MASK_REGISTERS : 0);
    unsigned affordable = 2 * registers.count / (live + 1);
    /* Long arithmetic leaves the ports for loads and stores idle, so what it needs only briefly may spill more. */
    if (!profile->has_divergent_loop && profile->instructions > ARITHMETIC_PER_ACCESS * profile->accesses)
        affordable = (unsigned)max_size(
            affordable, smaller(4 * registers.count / (live + 1), registers.count / (profile->carried_registers + 1)));
    /* Each copy of a double is two chains already, and unless a loop waits on them, more than four gain less than their
     * spills cost. */
    if (2 * profile->double_instructions > profile->instructions && 4 * live > registers.count &&
        4 * profile->carried_registers <= live)
        affordable = smaller(affordable, 2);
    return (unsigned)power_of_two_below(
        smaller(MAX_COPIES, smaller(affordable, COPIED_SIZE_LIMIT / (profile->size + 1))));
}

static unsigned limit_far_copies(const struct profile *profile, unsigned copies)
{
    /* Scattered accesses go lane by lane at any width. */
    if (profile->far_accesses * 4 > profile->accesses)
        copies = smaller(copies, 2);
    /* A large stride is often a power of two, and then more lanes than the cache has ways evict each other. */
    if (profile->far_strides * 4 > profile->far_accesses + profile->near_accesses &&
        2 * profile->far_strides > profile->far_accesses)
        copies = 1;
    return copies;
}

/* Whether most of the accesses that go lane by lane are the same in every row, as in a product with a transposed
 * matrix. */
static bool rows_share_far_accesses(const struct item *item, const struct plan *plan,
                                    const struct divergence *along_lanes)
{
    const struct divergence *along_rows = analyse_along(item, plan->row_dimension, 0, false);
    double balance = 0;
    FOR_EACH (block, along_lanes->cfg->order) {
        for (LLVMValueRef access = (*block)->ref ? LLVMGetFirstInstruction((*block)->ref) : NULL; access;
             access = LLVMGetNextInstruction(access))
            if (address_of(access) && pattern_of(along_lanes, access) > PATTERN_CONTIGUOUS)
                balance += block_weight(*block) * (is_uniform(shape_of(along_rows, access)) ? 1 : -1);
    }
    return balance > 0;
}

/* The widest packet, down to one register, that divides a known local size; or the narrowest that covers a short one.
 */
static unsigned fit_width(const struct variant *variant, unsigned extent, unsigned width, unsigned lanes)
{
    while (width > 1 && width / 2 >= extent)
        width /= 2;
    while (width > lanes && (variant->knows_local_size ? extent % width : width > extent))
        width /= 2;
    return width;
}

static void choose_tile(struct plan *plan, const struct profile *profile)
{
    /* Loops and far strides tend to reuse what neighbouring rows have loaded. Other kernels stream along their rows,
     * though a scattered access may drift across them. */
    unsigned length = profile->far_accesses > 0 ? DRIFTING_TILE : LONG_TILE;
    for (unsigned dimension = 0; dimension < 3; dimension++)
        plan->tile[dimension] = 1;
    plan->tile[plan->row_dimension] = SQUARE_TILE;
    plan->tile[plan->lane_dimension] = profile->has_loop || profile->far_strides > 0 ? SQUARE_TILE : length;
}

static unsigned most_copies_along_lanes(const struct profile *profile, bool has_rows, bool shares_rows)
{
    /* A wide packet is likelier to meet an edge, and in a range of several rows there are many. */
    if (shares_rows || (has_rows && (profile->has_guess || profile->has_position_test)))
        return 2;
    /* Only a loop of pure arithmetic has latency enough to need them all. */
    return profile->has_loop && 16 * profile->accesses < profile->cost ? MAX_COPIES : MAX_COPIES / 2;
}

static unsigned choose_edge_width(const struct item *item, const struct plan *plan, const struct profile *profile,
                                  unsigned lanes)
{
    if (item->has_barriers || uses_sub_groups(item))
        return plan->width;
    /* A lone row has only two ends. Short code runs them unwidened in less time than widening it would take. */
    bool is_lone_row = item->variant->extent[plan->row_dimension] == 1 && !uses_groups(item);
    if (is_lone_row && !profile->has_loop && !profile->has_call && !profile->has_guess && !item->variant->width)
        return 1;
    return smaller(plan->width, lanes);
}

/* Rows that would be left over need edge code, which regions between barriers do not have. */
static unsigned choose_rows(const struct item *item, unsigned extent, unsigned copies)
{
    if (item->is_flat || (item->has_barriers && !item->variant->knows_local_size))
        return 1;
    unsigned rows = (unsigned)power_of_two_below(smaller(smaller(MAX_ROWS, extent), copies));
    while (item->variant->knows_local_size && extent % rows)
        rows /= 2;
    return rows;
}

/* A packet would gather every element under a mask, with many lanes idle, and have little else to gain. */
static bool only_walks_ragged_rows(const struct profile *profile)
{
    return 2 * profile->ragged_accesses > profile->accesses && !profile->has_variables &&
           profile->instructions < INSTRUCTIONS_TO_PAY_FOR_GATHER * profile->ragged_accesses;
}

/* Lines that are partly written cost most when they evict each other, and there is no latency for more lanes to hide.
 */
static bool mostly_writes_rows(const struct profile *profile)
{
    return 8 * profile->row_stores > profile->accesses && profile->far_strides >= profile->far_accesses &&
           profile->instructions < ARITHMETIC_PER_ACCESS * profile->accesses;
}

/* In cycles for each work-item. With no branch to mispredict, scalar code runs several instructions in each. */
static bool scatters_cost_more(const struct profile *profile)
{
    const double load = 1.2, store = 2.4, instruction = 0.33;
    return profile->scattered_stores > 0 && profile->ragged_accesses == 0 && !profile->has_branchy_loop &&
           load * profile->scattered_loads + store * profile->scattered_stores > instruction * profile->instructions;
}

static const char *reason_against_packets(const struct item *item, const struct profile *profile)
{
    if (scatters_cost_more(profile) && profile->has_loop)
        return "it mostly updates scattered places";
    if (only_walks_ragged_rows(profile))
        return "each walks its own row, of its own length, and does little else";
    /* LLVM's vectoriser then runs along the row, with nothing to transpose. */
    if (mostly_writes_rows(profile) && 8 * profile->near_accesses < profile->accesses && !profile->most_carried &&
        !profile->has_branchy_loop && !item->has_barriers)
        return "each fills its own row, in a loop whose turns are independent";
    return NULL;
}

/* Enough work-items to keep the processor's vector units busy while each waits for its own results. */
static unsigned choose_interleaving(const struct item *item, struct registers registers)
{
    const struct variant *variant = item->variant;
    if (!item->reason_not_to_widen || item->waiting != WAITS_NEVER || item->has_barriers || variant->extent[0] == 1 ||
        item->is_flat)
        return 1;
    double parallelism = parallelism_in_loops(build_cfg(item->function), registers.lanes * sizeof(float));
    /* Operations also wait for the few units that can run them. More chains hide that too, given the registers. Intel's
     * two units for the widest vectors are full sooner, and further chains only spill. */
    double wanted = registers.count > 16 && !variant->is_for_intel ? 12 : 7;
    unsigned count = parallelism > 0 ? (unsigned)(wanted / parallelism) : 1;
    count = smaller(count, smaller(registers.count / REGISTERS_OF_AN_ITEM,
                                   INTERLEAVED_SIZE_LIMIT / count_instructions(item->function)));
    return (unsigned)power_of_two_below(smaller(count, variant->extent[0]));
}

/* For more chains of arithmetic than the widest packet has. */
static unsigned fit_packets_in_step(const struct item *item, const struct plan *plan, unsigned wanted)
{
    const unsigned *extent = item->variant->extent;
    bool is_long = item->variant->knows_local_size ? extent[plan->lane_dimension] % (wanted * plan->width) == 0
                                                   : extent[1] * extent[2] == 1 && !uses_groups(item);
    return is_long && !item->has_barriers ? wanted : 1;
}

static void choose_packets(const struct item *item, struct plan *plan, struct registers registers)
{
    const struct variant *variant = item->variant;
    struct divergence *divergence = analyse_along(item, plan->lane_dimension, registers.lanes, !item->has_barriers);
    struct profile profile = profile_of(divergence);
    unsigned affordable = choose_copies(divergence, &profile, registers),
             copies = limit_far_copies(&profile, affordable);
    unsigned row_extent = variant->extent[plan->row_dimension];
    bool shares_rows = row_extent > 1 && !profile.has_divergent_loop &&
                       (profile.has_loop || item->has_barriers || profile.accesses >= 8);

    plan->reason = variant->width || uses_sub_groups(item) ? NULL : reason_against_packets(item, &profile);
    if (plan->reason)
        return;
    if (variant->width || uses_sub_groups(item)) {
        plan->width = uses_sub_groups(item) ? item->sub_group_size : variant->width;
        plan->reason = uses_sub_groups(item) ? "a packet is a sub-group" : "that width was asked for";
    } else {
        unsigned along_lanes = smaller(copies, most_copies_along_lanes(&profile, row_extent > 1, shares_rows));
        unsigned wanted = (unsigned)power_of_two_below(
            smaller(smaller(registers.lanes * along_lanes, MAX_PACKET_WIDTH), divergence->shortest_period));
        /* Packed vectors fill registers with fewer work-items, so they need not spill. */
        for (unsigned carried = profile.most_carried;
             item->packs_vectors && wanted <= registers.lanes && wanted > registers.lanes / 4 && wanted > 2 &&
             4 * carried > 3 * registers.count;
             carried /= 2)
            wanted /= 2;
        if (mostly_writes_rows(&profile))
            wanted = smaller(wanted, CACHE_WAYS);
        plan->width = fit_width(variant, variant->extent[plan->lane_dimension], wanted, registers.lanes);
        plan->reason = arena_format("about %u registers of %u are live for each %u work-items%s",
                                    live_registers(divergence), registers.count, registers.lanes,
                                    plan->width < wanted ? ", and a row has no room for more" : "");
        if (plan->width == MAX_PACKET_WIDTH && !shares_rows && !profile.has_divergent_loop &&
            2 * MAX_COPIES * live_registers(divergence) <= registers.count)
            plan->interleaved = fit_packets_in_step(item, plan, registers.lanes * along_lanes / MAX_PACKET_WIDTH);
    }
    plan->edge_width = choose_edge_width(item, plan, &profile, registers.lanes);
    if (shares_rows && copies < affordable && rows_share_far_accesses(item, plan, divergence)) {
        copies = affordable;
        add_note("rows share what lanes load one by one");
    }
    /* Rows save loads, which is no gain if they push a loop's sums out of the registers. */
    copies = smaller(copies, registers.count / (profile.most_carried + 1));
    if (shares_rows)
        plan->rows = choose_rows(item, row_extent,
                                 plan->width > registers.lanes ? copies * registers.lanes / plan->width : copies);
    choose_tile(plan, &profile);
}

struct plan make_plan(const struct item *item, struct registers registers, unsigned lane_dimension)
{
    const struct variant *variant = item->variant;
    struct plan plan = {.row_dimension = 1,
                        .width = 1,
                        .edge_width = 1,
                        .rows = 1,
                        .interleaved = 1,
                        .tile = {LONG_TILE, SQUARE_TILE, 1},
                        .ignores_groups = !uses_groups(item),
                        .keeps_order = item->waiting != WAITS_NEVER};
    if (!may_widen(item)) {
        plan.reason = reason_for_one_lane(item);
        plan.interleaved = choose_interleaving(item, registers);
        if (variant->check || variant->debug) /* These read a tile's local ids, as if it were a group. */
            plan.tile[0] = MAX_WORK_GROUP_SIZE / SQUARE_TILE;
        if (plan.keeps_order)
            memcpy(plan.tile, (unsigned[]){ORDERED_TILE, 1, 1}, sizeof plan.tile);
        return plan;
    }
    plan.lane_dimension = lane_dimension;
    plan.row_dimension = !plan.lane_dimension;
    if (plan.lane_dimension < 2 && variant->extent[plan.row_dimension] == 1)
        plan.row_dimension = 2;
    choose_packets(item, &plan, registers);
    return plan;
}
