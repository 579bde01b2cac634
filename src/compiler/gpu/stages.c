#include "compiler/gpu/stages.h"

#include "compiler/gpu/alignment.h"
#include "compiler/gpu/banks/banks.h"
#include "compiler/gpu/passes.h"
#include "compiler/passes/known_integers.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/report.h"

#include <llvm-c/Support.h>

#define FLATTEN "simplifycfg<speculate-blocks;bonus-inst-threshold=8>"
#define UNROLL_WHOLE "loop(loop-deletion,loop-unroll-full),sroa," COMBINE ",simplifycfg"

/* A remainder after the unrolled loop, and not before it, leaves that loop's addresses aligned. */
void limit_unrolling(bool has_few_registers)
{
    const char *const llvm_options[] = {"clarion-cc",
                                        "-unroll-threshold=800",
                                        has_few_registers ? "-unroll-partial-threshold=80"
                                                          : "-unroll-partial-threshold=300",
                                        "-pragma-unroll-threshold=8000",
                                        "-unroll-runtime-epilog",
                                        "-unroll-max-iteration-count-to-analyze=32"};
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
}

/* Until it is retargeted, the module has OpenCL's address spaces, which a target's analyses would misread. */
void optimise_work_item(const struct item *item)
{
    LLVMModuleRef module = item->kernel->module;
    tolerate_overflow(item);
    run_traced(module, NULL, "function(sroa,early-cse," COMBINE ",simplifycfg)");
    if (find_float_atomics(module))
        run_traced(module, NULL, "function(" COMBINE ",simplifycfg)");
    for_each_function(module, join_latches);
    if (may_have_clipped_loops(item->function)) {
        run_traced(module, NULL, "function(" SIMPLE_LOOPS ")");
        unclip_loops(item->function);
    }
    unroll_shares(item->function, NULL);
    run_traced(module, NULL,
               "cgscc(function-attrs),function(scalarizer," HOIST ",simplifycfg," COMBINE "," UNROLL_WHOLE
               ")," NORMALISE);
    for_each_function(module, unroll_around_arrays);
    run_traced(module, NULL,
               "function(" UNROLL_WHOLE ",gvn<no-pre;no-load-pre>," HOIST ",correlated-propagation," COMBINE
               ",dse,adce,simplifycfg)," NORMALISE);
    if (select_from_small_arrays(item->function))
        run_traced(module, NULL, "function(adce,sroa,early-cse," COMBINE ",simplifycfg)," NORMALISE);
    merge_stores_of_arms(item->function, NULL);
    hoist_invariant_choices(item->function, NULL);
}

static void show_sums(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    for_each_function(module, show_ors_as_sums);
    run_traced(module, machine, "function(early-cse)");
}

static void join_accesses(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    for_each_function(module, raise_alignments);
    for_each_function(module, share_address_bases);
    run_traced(module, machine, "function(instsimplify,early-cse<memssa>,load-store-vectorizer," COMBINE ",adce)");
    for_each_function(module, access_narrow_vectors_as_words);
}

/* A branch costs a warp more than a few idle instructions do, and keeps later loads from starting early. */
static void flatten_small_branches(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    static const char *const llvm_options[] = {"clarion-cc", "-two-entry-phi-node-folding-threshold=12"};
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
    run_traced(module, machine, "function(" FLATTEN "," COMBINE "," FLATTEN ")");
}

void optimise_thread(const struct gpu_thread *thread, LLVMTargetMachineRef machine)
{
    LLVMModuleRef module = LLVMGetGlobalParent(thread->entry);
    const struct variant *variant = thread->variant;
    /* Once a variable is cast to the space of private memory, instcombine must not put the constant that it was copied
     * from in its place. The code generator would make no address for that cast. */
    static const char *const llvm_options[] = {"clarion-cc", "-instcombine-max-copied-from-constant-users=0"};
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
    run_traced(module, machine,
               "function(sroa,infer-address-spaces," COMBINE
               ",simplifycfg,correlated-propagation,early-cse<memssa>," HOIST "," COMBINE
               ",gvn<no-pre;no-load-pre>,dse,simplifycfg)");
    flatten_small_branches(module, machine);
    for_each_function(module, widen_large_copies);
    run_traced(module, machine, NORMALISE);
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            choose_unrolling(function, variant->scale);
    run_traced(module, machine,
               "function(loop-unroll<O3;no-peeling>,sroa," COMBINE ",simplifycfg,infer-alignment,loop-simplify)");
    show_sums(module, machine);
    if (arrange_local_arrays(thread))
        run_traced(module, machine, "function(early-cse,adce,instsimplify,loop-mssa(licm<allowspeculation>))");
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            load_rounds_ahead(function, variant->scale);
    run_traced(module, machine, "function(simplifycfg)");
    join_accesses(module, machine);
    /* ptxas would move a load down to its use. Through Vulkan, a barrier waits for loads that may change. */
    if (thread->has_barriers) {
        run_traced(module, machine, NORMALISE);
        if (load_tiles_ahead(thread->entry, thread->variant->gpu != VULKAN_GPU))
            run_traced(module, machine, "function(early-cse,adce,simplifycfg)");
    }
}

const char *explain_layout(const struct item *item, const struct layout *layout, const struct gpu_kernel *header,
                           const char *target)
{
    const char *block =
        header->block[0] ? arena_format("blocks of %u threads", header->block[0] * header->block[1] * header->block[2])
                         : "blocks of any size";
    if (layout->groups > 1)
        block = arena_format("%s for %u groups", block, layout->groups);
    if (header->texture_count)
        block = arena_format("%s; %u texture%s", block, header->texture_count, header->texture_count > 1 ? "s" : "");
    unsigned items = items_per_thread(layout);
    return arena_format("kernel %s, for %s: warps along dimension %u in %s; %u work-item%s to a thread, as %s\n%s",
                        item->kernel->name, target, layout->dimension[0], block, items, items > 1 ? "s" : "",
                        layout->reason, list_notes());
}

void report_layout(const struct item *item, const struct layout *layout, const char *target)
{
    struct plan plan = {.lane_dimension = layout->dimension[0],
                        .width = WARP_SIZE,
                        .rows = items_per_thread(layout),
                        .interleaved = 1,
                        .reason = layout->reason};
    json_t *report = survey_kernel(item, &plan, WARP_SIZE);
    add_outcome(report, item, &plan, target, 0);
    write_report(report);
}
