#include "compiler/cpu/packet_code.h"

#include "compiler/analysis/pattern.h"
#include "compiler/cpu/hidden_rows.h"
#include "compiler/passes/pipeline.h"
#include "compiler/passes/rows.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/stragglers.h"
#include "compiler/vectorize/tables.h"
#include "util/numbers.h"

/* A larger kernel is compiled once, masked, as its edges cost it little and a second copy much. */
enum { MAX_SIZE_WITH_EDGE_CODE = 1500 };

struct maker {
    struct item *item;
    const struct machine *machine;
    struct plan *plan;
    struct group_code code;
};

static void run(const struct maker *maker, const char *passes)
{
    run_traced(maker->item->kernel->module, maker->machine->llvm, passes);
}

struct widen_options options_at_width(const struct variant *variant, const struct machine *machine, unsigned width)
{
    return (struct widen_options){.width = width,
                                  .has_fast_gather = variant->level == CPU_LEVEL_AVX512,
                                  .has_fast_scatter = variant->design == INTELS_DESIGN,
                                  .has_slow_masked_loads = variant->design == AMDS_DESIGN_BEFORE_ZEN_2,
                                  .register_lanes = machine->registers.lanes,
                                  .largest_table = largest_table(variant),
                                  .has_tiles = variant->knows_local_size && variant->extent[1] > 1,
                                  .has_short_buffers = variant->short_buffers};
}

static LLVMValueRef widen_form(const struct maker *maker, LLVMValueRef form, unsigned width, bool is_masked,
                               bool may_bail, bool *bails)
{
    struct widen_options options = options_at_width(maker->item->variant, maker->machine, width);
    options.is_masked = is_masked;
    options.may_bail = may_bail;
    options.has_full_copies = maker->item->variant->optimise && (may_bail || maker->item->has_barriers);
    options.takes_whole_objects = options.has_short_buffers; /* which shared virtual memory rules out */
    options.packs_vectors = maker->item->packs_vectors;
    struct widened widened = widen_item_function(form, shapes_along(maker->item, maker->plan->lane_dimension), options);
    LLVMSetLinkage(widened.function, LLVMExternalLinkage); /* until something calls it */
    *bails |= widened.bails;
    return widened.function;
}

static LLVMValueRef widen(struct maker *maker, unsigned width, bool is_masked, bool may_bail, bool *bails)
{
    LLVMValueRef function = maker->item->function;
    return width == 1 ? function : widen_form(maker, function, width, is_masked, may_bail, bails);
}

static bool packets_are_full(const struct maker *maker, unsigned width)
{
    const unsigned *size = maker->item->variant->extent;
    unsigned length = maker->item->is_flat ? size[0] * size[1] * size[2] : size[maker->plan->lane_dimension];
    return width <= 1 || (maker->item->variant->knows_local_size && length % width == 0);
}

static struct packet_code join_planned_rows(struct maker *maker, LLVMValueRef function, bool may_bail, bool *bails)
{
    const struct plan *plan = maker->plan;
    if (plan->rows <= 1)
        return (struct packet_code){function, plan->width, 1};
    unsigned packets_per_row = (unsigned)divide_up(maker->item->variant->extent[plan->lane_dimension], plan->width);
    struct rows rows = {plan->rows, plan->row_dimension, .step = 1, packets_per_row, may_bail};
    enum rows_outcome outcome = join_rows(function, rows);
    *bails |= outcome == ROWS_JOINED_AND_MAY_BAIL;
    return (struct packet_code){function, plan->width, outcome == ROWS_LEFT_APART ? 1 : plan->rows};
}

static struct sweep interleave_items(struct maker *maker)
{
    struct packet_code alone = {maker->item->function, 1, 1},
                       joined = {copy_item_function(maker->item), maker->plan->interleaved, 1};
    struct rows rows = {.count = joined.width, .step = 1, .may_bail = true, .may_take_turns = true};
    if (join_rows(joined.function, rows) != ROWS_LEFT_APART)
        return (struct sweep){.main = joined, .edge = alone};
    LLVMDeleteFunction(joined.function);
    maker->plan->interleaved = 1;
    return (struct sweep){.main = alone};
}

static void interleave_packets(struct maker *maker, struct packet_code *code, bool *needs_edges)
{
    struct plan *plan = maker->plan;
    struct rows rows = {plan->interleaved, plan->lane_dimension, .step = plan->width, .may_bail = true};
    enum rows_outcome outcome = join_rows(code->function, rows);
    if (outcome == ROWS_LEFT_APART)
        plan->interleaved = 1;
    code->width *= plan->interleaved;
    *needs_edges |= outcome == ROWS_JOINED_AND_MAY_BAIL;
}

static struct packet_code make_interior(struct maker *maker, bool *needs_edges)
{
    struct plan *plan = maker->plan;
    *needs_edges = !packets_are_full(maker, plan->width);
    LLVMValueRef packet = widen(maker, plan->width, false, true, needs_edges);
    /* Not sroa, which would split the item function's interleaved arrays. */
    if (plan->rows * plan->interleaved > 1)
        run(maker, "function(mem2reg,adce)," NORMALISE);
    struct packet_code code = join_planned_rows(maker, packet, true, needs_edges);
    if (code.rows == plan->rows || plan->width >= plan->width_without_rows)
        return code;
    LLVMDeleteFunction(packet);
    plan->rows = 1;
    plan->width = plan->width_without_rows;
    return make_interior(maker, needs_edges);
}

static struct packet_code make_full_width(const struct maker *maker, LLVMValueRef form, bool is_masked, bool *bails)
{
    struct packet_code code = {widen_form(maker, form, maker->plan->width, is_masked, !is_masked, bails),
                               maker->plan->width, 1};
    LLVMDeleteFunction(form);
    return code;
}

/* Returns false, with nothing made, unless lanes that would idle in a loop can be given other work. */
static bool make_refilling_interior(struct maker *maker, struct sweep *sweep, bool *needs_edges)
{
    const struct plan *plan = maker->plan;
    const struct item *item = maker->item;
    if (!plan->has_divergent_loop || plan->rows * plan->interleaved > 1 || !item->variant->optimise ||
        item->variant->count || uses_sub_groups(item) || item->waiting != WAITS_NEVER)
        return false;
    unsigned lanes = smaller(plan->width, maker->machine->registers.lanes);
    const struct divergence *divergence = analyse_along(item, plan->lane_dimension, lanes, true);
    struct stragglers forms = make_room_for_stragglers(item, divergence, plan->width);
    if (!forms.start)
        return false;
    sweep->main = make_full_width(maker, forms.start, false, needs_edges);
    sweep->resume = make_full_width(maker, forms.resume, true, needs_edges);
    maker->code.straggler_bytes = forms.stack_bytes;
    add_note("work-items that stay long in a loop go on in new packets");
    return true;
}

static void make_edges(struct maker *maker, struct sweep *sweep)
{
    const struct plan *plan = maker->plan;
    if (plan->edge_width > 1 && maker->item->variant->optimise && !uses_sub_groups(maker->item) &&
        maker->item->waiting == WAITS_NEVER)
        sweep->rest_of_row = measure_hidden_rows(maker->item, plan->lane_dimension, plan->edge_width);
    bool is_masked = sweep->rest_of_row || !packets_are_full(maker, plan->edge_width);
    sweep->edge =
        (struct packet_code){widen(maker, plan->edge_width, is_masked, false, &(bool){false}), plan->edge_width, 1};
}

/* Whole packets run code that assumes they are away from any edge. Narrower, masked code runs the rest. */
static void make_single_sweep(struct maker *maker)
{
    struct plan *plan = maker->plan;
    struct sweep sweep = {.main = {maker->item->function, 1, 1}};
    bool needs_edges = !packets_are_full(maker, plan->width);
    if (plan->interleaved > 1 && plan->width == 1) {
        sweep = interleave_items(maker);
    } else if (plan->width > 1 && count_instructions(maker->item->function) > MAX_SIZE_WITH_EDGE_CODE) {
        plan->interleaved = 1;
        sweep.main =
            (struct packet_code){widen(maker, plan->width, needs_edges, false, &(bool){false}), plan->width, 1};
    } else if (plan->width > 1) {
        if (!make_refilling_interior(maker, &sweep, &needs_edges))
            sweep.main = make_interior(maker, &needs_edges);
        if (plan->interleaved > 1)
            interleave_packets(maker, &sweep.main, &needs_edges);
        if (needs_edges)
            make_edges(maker, &sweep);
    }
    PUSH(maker->code.sweeps, sweep);
}

static void make_region_sweeps(struct maker *maker)
{
    unsigned width = maker->plan->width;
    LLVMValueRef packet = maker->item->function;
    bool bails = false;
    if (width > 1) {
        packet = widen(maker, width, !packets_are_full(maker, width), false, &bails);
        LLVMDeleteFunction(maker->item->function);
        run(maker, "function(sroa,instsimplify,adce,simplifycfg)," NORMALISE);
    }
    maker->code.regions = cut_at_barriers(packet);
    maker->code.sub_group_size = maker->item->sub_group_size;
    FOR_EACH (region, maker->code.regions.functions)
        PUSH(maker->code.sweeps, {.main = join_planned_rows(maker, *region, false, &bails)});
}

struct group_code make_packet_code(struct item *item, const struct machine *machine, struct plan *plan)
{
    struct maker maker = {item, machine, plan, .code = {.sub_group_size = 0}};
    if (item->has_barriers) {
        make_region_sweeps(&maker);
    } else {
        make_single_sweep(&maker);
        LLVMSetLinkage(item->function, LLVMInternalLinkage);
    }
    plan->rows = 1;
    FOR_EACH (sweep, maker.code.sweeps)
        plan->rows = (unsigned)max_size(plan->rows, sweep->main.rows);
    return maker.code;
}
