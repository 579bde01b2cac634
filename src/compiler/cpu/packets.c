#include "compiler/cpu/packets.h"

#include "compiler/passes/passes.h"
#include "compiler/passes/pipeline.h"
#include "compiler/passes/private_arrays.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/common_counters.h"
#include "compiler/vectorize/common_work.h"
#include "compiler/vectorize/fission.h"
#include "compiler/vectorize/retries.h"
#include "compiler/vectorize/runs.h"
#include "compiler/vectorize/streamed_stores.h"

#define UNROLL_MARKED "function(loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound>,simplifycfg)"

static struct divergence *analyse_packet(const struct item *item, struct registers registers, unsigned dimension)
{
    return analyse_along(item, dimension, registers.lanes, !item->has_barriers);
}

static bool has_block(LLVMValueRef function, bool (*is_wanted)(const struct block *))
{
    const struct cfg *cfg = build_cfg(function);
    FOR_EACH (block, cfg->order)
        if (is_wanted(*block))
            return true;
    return false;
}

static void reshape_loops(struct item *item, const struct machine *machine)
{
    LLVMModuleRef module = item->kernel->module;
    if (outline_retries(module))
        run_traced(module, machine->llvm, NORMALISE);
    if (!has_block(item->function, is_header)) /* which spares the analyses */
        return;
    unsigned dimension = choose_lane_dimension(item, machine->registers.lanes);
    if (share_counters(item, dimension, machine->registers.lanes))
        run_traced(module, machine->llvm, NORMALISE);
    if (!has_block(item->function, is_whole_loop))
        return;
    const struct divergence *divergence = analyse_packet(item, machine->registers, dimension);
    if (!item->packs_vectors && split_blocked_sums(divergence, machine->registers.count)) {
        run_traced(module, machine->llvm, "function(adce)," NORMALISE);
        divergence = analyse_packet(item, machine->registers, dimension);
    }
    item->has_unrolled_rows =
        mark_row_walks(item, divergence) && make_plan(item, machine->registers, dimension).width > 1;
    if (item->has_unrolled_rows)
        run_traced(module, machine->llvm, UNROLL_MARKED "," NORMALISE);
}

json_t *plan_packets(struct item *item, const struct machine *machine, struct plan *plan)
{
    const struct variant *variant = item->variant;
    unsigned dimension = 0;
    if (may_widen(item)) {
        bool may_reshape = variant->optimise && !variant->check && variant->output != OUTPUT_REPORT;
        if (may_reshape)
            merge_stores_of_arms(item->function, machine->llvm);
        for_each_function(item->kernel->module, access_narrow_vectors_as_words);
        if (may_reshape)
            reshape_loops(item, machine);
        for_each_function(item->kernel->module, interleave_private_arrays);
        dimension = choose_lane_dimension(item, machine->registers.lanes);
    }
    *plan = make_plan(item, machine->registers, dimension);
    json_t *report = survey_kernel(item, plan, machine->registers.lanes);
    if (variant->optimise && plan->width > 1 && merge_runs(item, analyse_packet(item, machine->registers, dimension))) {
        access_narrow_vectors_as_words(item->function);
        *plan = make_plan(item, machine->registers, dimension);
    }
    if (plan->width == 1)
        forget_shared_counters(item->function);
    mark_streamed_stores(item);
    if (variant->optimise && plan->width > 1 && hoist_common_work(analyse_packet(item, machine->registers, dimension)))
        add_note("what both arms of a branch compute is computed once");
    return report;
}
