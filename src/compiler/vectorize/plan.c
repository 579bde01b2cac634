#include "compiler/vectorize/plan.h"

#include "abi/launch.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/parallelism.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/cost.h"
#include "compiler/vectorize/profile.h"
#include "compiler/vectorize/unwidened.h"
#include "util/numbers.h"

#include <math.h>
#include <string.h>

enum {
    MAX_COPIES = 8, /* along lanes and rows together */
    MAX_ROWS = 4,
    WIDEST_EDGE = 4,          /* in registers */
    COPIED_SIZE_LIMIT = 2400, /* instructions times copies, which is what compile time follows */
    ARITHMETIC_PER_ACCESS = 28,
    LOOP_SPEED_UP = 8, /* from LLVM's vectoriser, which leaves the rest of a kernel as it is */
    REGISTERS_OF_AN_ITEM = 4,
    INTERLEAVED_SIZE_LIMIT = 8000,
    LONG_TILE = 8192,
    DRIFTING_TILE = 1024,
    SQUARE_TILE = 64,
    ORDERED_TILE = 256,
};

static const double sure_gain = 0.93; /* Estimates that are closer are as often wrong as right. */

bool may_widen(const struct item *item)
{
    const struct variant *variant = item->variant;
    if (item->waiting == WAITS_WITHIN_GROUP)
        return false;
    if (uses_sub_groups(item))
        return true;
    if (item->reason_not_to_widen || item->is_faster_unwidened)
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
    if (item->is_faster_unwidened)
        return "packets would be slower, with their idle lanes and scattered accesses";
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

static unsigned choose_edge_width(const struct item *item, const struct plan *plan, const struct profile *profile,
                                  unsigned lanes)
{
    if (item->has_barriers || uses_sub_groups(item))
        return plan->width;
    /* A lone row has only two ends. Short code runs them unwidened in less time than widening it would take. */
    bool is_lone_row = item->variant->extent[plan->row_dimension] == 1 && !uses_groups(item);
    if (is_lone_row && !profile->has_loop && !profile->has_call && !profile->has_guess && !item->variant->width)
        return 1;
    return smaller(plan->width, max_size(plan->edge_width, lanes));
}

/* Rows that would be left over need edge code, which regions between barriers do not have. */
static unsigned most_rows_of(const struct item *item, unsigned extent)
{
    if (item->is_flat || (item->has_barriers && !item->variant->knows_local_size))
        return 1;
    unsigned rows = (unsigned)power_of_two_below(smaller(MAX_ROWS, extent));
    while (item->variant->knows_local_size && extent % rows)
        rows /= 2;
    return rows;
}

/* Lines that are partly written cost most when they evict each other, and there is no latency for more lanes to hide.
 */
static bool mostly_writes_rows(const struct profile *profile)
{
    return 8 * profile->row_stores > profile->accesses && profile->far_strides >= profile->far_accesses &&
           profile->instructions < ARITHMETIC_PER_ACCESS * profile->accesses;
}

/* LLVM's vectoriser then runs along the row, with nothing to transpose. */
static bool fills_own_row(const struct item *item, const struct profile *profile)
{
    return mostly_writes_rows(profile) && 8 * profile->near_accesses < profile->accesses && !profile->most_carried &&
           !profile->has_branchy_loop && !item->has_barriers && !item->has_unrolled_rows &&
           LOOP_SPEED_UP * profile->outside_loops < profile->instructions;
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
    double wanted = registers.count > 16 && variant->design != INTELS_DESIGN ? 12 : 7;
    unsigned count = parallelism > 0 ? (unsigned)(wanted / parallelism) : 1;
    count = smaller(count, smaller(registers.count / REGISTERS_OF_AN_ITEM,
                                   INTERLEAVED_SIZE_LIMIT / count_instructions(item->function)));
    return (unsigned)power_of_two_below(smaller(count, variant->extent[0]));
}

/* Two of the widest packets can run in step, for more chains of arithmetic than one has. */
static bool may_run_in_step(const struct item *item, const struct plan *plan, const struct profile *profile)
{
    const unsigned *extent = item->variant->extent;
    bool is_long = item->variant->knows_local_size ? extent[plan->lane_dimension] % (2 * MAX_PACKET_WIDTH) == 0
                                                   : extent[1] * extent[2] == 1 && !uses_groups(item);
    return is_long && !item->has_barriers && profile->has_loop && !profile->has_branchy_loop &&
           !profile->has_divergent_loop;
}

struct candidates {
    unsigned narrowest, widest;
    bool has_wide_edges;
};

/* A loop in narrow edge code waits for its own results. In wide code, a guess that fails makes every lane gather. */
static bool may_have_wide_edges(const struct item *item, const struct divergence *divergence,
                                const struct profile *profile, const struct demands *demands)
{
    return profile->has_loop && !profile->has_call && !item->has_barriers && !uses_sub_groups(item) &&
           (!profile->has_guess || (demands->has_hidden_rows && !divergence->has_clamp));
}

static double cost_with_best_edges(const struct item *item, const struct demands *demands, struct registers registers,
                                   bool may_be_wide, struct block_of_items *block)
{
    double cost = cost_of(item, demands, registers, *block);
    struct block_of_items wide = {block->width, block->rows, smaller(block->width, WIDEST_EDGE * registers.lanes)};
    double cost_if_wide = may_be_wide ? cost_of(item, demands, registers, wide) : INFINITY;
    if (cost_if_wide >= cost)
        return cost;
    *block = wide;
    return cost_if_wide;
}

/* Scores each width with each number of rows. Returns how many plans that is. */
static unsigned choose_cheapest(const struct item *item, struct plan *plan, const struct demands *demands,
                                struct registers registers, struct candidates candidates)
{
    unsigned most_copies = smaller(MAX_COPIES, COPIED_SIZE_LIMIT / (demands->size + 1)), count = 0;
    unsigned most_rows = most_rows_of(item, item->variant->extent[plan->row_dimension]);
    double least = INFINITY, least_alone = INFINITY;
    plan->width = plan->width_without_rows = candidates.narrowest;
    for (unsigned width = candidates.narrowest; width <= candidates.widest; width *= 2) {
        for (unsigned rows = 1; rows <= most_rows; rows *= 2) {
            if (rows * width > max_size(candidates.narrowest, max_size(1, most_copies) * registers.lanes) ||
                (rows > 1 && width > MAX_PACKET_WIDTH))
                break;
            struct block_of_items block = {width, rows, registers.lanes};
            double cost = cost_with_best_edges(item, demands, registers, candidates.has_wide_edges, &block);
            count += !isinf(cost);
            if (rows == 1 && cost < least_alone) {
                least_alone = cost;
                plan->width_without_rows = smaller(width, MAX_PACKET_WIDTH);
            }
            if (cost < least) {
                least = cost;
                plan->width = smaller(width, MAX_PACKET_WIDTH);
                plan->interleaved = width / plan->width;
                plan->rows = rows;
                plan->edge_width = block.edge_width;
            }
        }
    }
    return count;
}

static bool shares_lane_loads(const struct demands *demands)
{
    FOR_EACH (stretch, demands->stretches)
        if (stretch->of_all_rows.lane_loads > 0)
            return true;
    return false;
}

/* Any other kernel gains too little from one lane to risk the estimate's being wrong. */
static bool is_irregular(const struct demands *demands)
{
    FOR_EACH (stretch, demands->stretches)
        if (stretch->is_divergent || stretch->of_each_row.gathers > 0 || stretch->of_each_row.masked_lane_accesses > 0)
            return true;
    return false;
}

static void choose_packets(const struct item *item, struct plan *plan, struct registers registers)
{
    const struct variant *variant = item->variant;
    struct divergence *divergence = analyse_along(item, plan->lane_dimension, registers.lanes, !item->has_barriers);
    struct profile profile = profile_of(divergence);
    unsigned given = uses_sub_groups(item) ? item->sub_group_size : variant->width;
    if (!given && fills_own_row(item, &profile)) {
        plan->reason = "each fills its own row, in a loop whose turns are independent";
        return;
    }

    unsigned wanted = (unsigned)power_of_two_below(smaller(MAX_PACKET_WIDTH, divergence->shortest_period));
    unsigned widest = fit_width(variant, variant->extent[plan->lane_dimension], wanted, registers.lanes);
    /* Packed vectors fill registers with fewer work-items, and half a register of lanes conflicts less in the cache. */
    unsigned narrowest = smaller(widest, max_size(2, registers.lanes / (item->packs_vectors ? 4 : 2)));
    bool is_short = widest < wanted;
    if (widest == MAX_PACKET_WIDTH && may_run_in_step(item, plan, &profile))
        widest *= 2;
    struct demands demands = find_demands(item, divergence, plan->lane_dimension, plan->row_dimension);
    struct candidates candidates = {given ? given : narrowest, given ? given : widest,
                                    may_have_wide_edges(item, divergence, &profile, &demands)};
    if (!given && candidates.has_wide_edges && !variant->knows_local_size && widest < demands.row_length &&
        widest < wanted)
        candidates.widest *= 2; /* for one masked packet to take a whole row */
    unsigned count = choose_cheapest(item, plan, &demands, registers, candidates);
    if (given)
        plan->reason = uses_sub_groups(item) ? "a packet is a sub-group" : "that width was asked for";
    else
        plan->reason = arena_format("that should be the fastest of %u plan%s%s", count, count == 1 ? "" : "s",
                                    is_short && plan->width == widest ? ", and a row has no room for more" : "");
    /* Neither estimate sees into a call. */
    struct block_of_items chosen = {plan->width * plan->interleaved, plan->rows, plan->edge_width};
    plan->loses_to_one_lane =
        !given && is_irregular(&demands) && !profile.has_call &&
        cost_unwidened(divergence, likely_group_size(variant)) < sure_gain * cost_of(item, &demands, registers, chosen);
    if (plan->rows > 1 && shares_lane_loads(&demands))
        add_note("rows share what lanes load one by one");
    plan->has_divergent_loop = profile.has_divergent_loop;
    plan->edge_width = choose_edge_width(item, plan, &profile, registers.lanes);
    if (plan->edge_width > registers.lanes && !item->has_barriers && !uses_sub_groups(item))
        add_note("the packets at a row's ends are wide too");
    choose_tile(plan, &profile);
}

static struct plan plan_of_one_lane(const struct item *item)
{
    return (struct plan){.row_dimension = 1,
                         .width = 1,
                         .edge_width = 1,
                         .rows = 1,
                         .interleaved = 1,
                         .tile = {LONG_TILE, SQUARE_TILE, 1},
                         .ignores_groups = !uses_groups(item),
                         .keeps_order = item->waiting != WAITS_NEVER};
}

struct plan make_plan(const struct item *item, struct registers registers, unsigned lane_dimension)
{
    const struct variant *variant = item->variant;
    struct plan plan = plan_of_one_lane(item);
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
