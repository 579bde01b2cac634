/* The GPU's pipeline: one work-item, then those of a thread, then PTX. docs/users/gpu.md tells why. */
#include "compiler/gpu/gpu.h"

#include "compiler/gpu/alignment.h"
#include "compiler/gpu/passes.h"
#include "compiler/gpu/ptx.h"
#include "compiler/gpu/thread.h"
#include "compiler/passes/conversions.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/pipeline.h"
#include "compiler/vectorize/report.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>

#define UNROLL_WHOLE "loop(loop-deletion,loop-unroll-full),sroa," COMBINE ",simplifycfg"

/* Until it is retargeted, the module has OpenCL's address spaces, which NVPTX's analyses would misread. */
static void optimise_work_item(const struct item *item)
{
    LLVMModuleRef module = item->kernel->module;
    run_traced(module, NULL, "function(sroa,early-cse," COMBINE ",simplifycfg)");
    if (may_have_clipped_loops(item->function)) {
        run_traced(module, NULL, "function(" SIMPLE_LOOPS ")");
        unclip_loops(item->function);
    }
    run_traced(module, NULL,
               "cgscc(function-attrs),function(scalarizer," HOIST ",simplifycfg," COMBINE "," UNROLL_WHOLE
               ")," NORMALISE);
    for_each_function(module, unroll_around_arrays);
    run_traced(module, NULL,
               "function(" UNROLL_WHOLE ",gvn<no-pre;no-load-pre>," HOIST ",correlated-propagation," COMBINE
               ",dse,adce,simplifycfg)");
}

static void optimise_thread(LLVMModuleRef module, LLVMTargetMachineRef machine, const struct variant *variant)
{
    run_traced(module, machine,
               "function(sroa,infer-address-spaces," COMBINE
               ",simplifycfg,correlated-propagation,early-cse<memssa>," HOIST "," COMBINE
               ",gvn<no-pre;no-load-pre>,dse,simplifycfg)," NORMALISE);
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            unroll_loading_loops(function, variant->scale);
    run_traced(module, machine, "function(loop-unroll<O3;no-peeling>,sroa," COMBINE ",simplifycfg,infer-alignment)");
}

static void join_accesses(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    for_each_function(module, raise_alignments);
    for_each_function(module, share_address_bases);
    run_traced(module, machine, "function(instsimplify,early-cse<memssa>,load-store-vectorizer," COMBINE ",adce)");
    for_each_function(module, access_narrow_vectors_as_words);
}

static const char *explain_layout(const struct item *item, const struct layout *layout, const struct gpu_kernel *header)
{
    const char *block =
        header->block[0] ? arena_format("blocks of %u threads", header->block[0] * header->block[1] * header->block[2])
                         : "blocks of any size";
    unsigned items = items_per_thread(layout);
    return arena_format("kernel %s, for %s: warps along dimension %u in %s; %u work-item%s to a thread, as %s\n",
                        item->kernel->name, gpu_name(item->variant), layout->dimension[0], block, items,
                        items > 1 ? "s" : "", layout->reason);
}

static void report_layout(const struct item *item, const struct layout *layout)
{
    struct plan plan = {.lane_dimension = layout->dimension[0],
                        .width = WARP_SIZE,
                        .rows = items_per_thread(layout),
                        .interleaved = 1,
                        .reason = layout->reason};
    json_t *report = survey_kernel(item, &plan, WARP_SIZE);
    add_outcome(report, item, &plan, gpu_name(item->variant), 0);
    write_report(report);
}

void compile_for_gpu(struct extracted_kernel kernel, const struct variant *variant)
{
    /* A remainder after the unrolled loop, and not before it, leaves that loop's addresses aligned. */
    static const char *const llvm_options[] = {"clarion-cc", "-unroll-threshold=800", "-unroll-partial-threshold=300",
                                               "-pragma-unroll-threshold=8000", "-unroll-runtime-epilog"};
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
    LLVMTargetMachineRef machine = create_gpu_machine(variant, &kernel.metadata);
    LLVMModuleRef module = kernel.module;
    LLVMMetadataRef source_function = LLVMGetSubprogram(kernel.function);
    if (!source_function)
        LLVMStripModuleDebugInfo(module);
    forget_spir_attributes(module);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));

    for_each_function(module, guard_division);
    for_each_function(module, define_conversions);
    for_each_function(module, restore_register_classes);
    settle_machine_facts(module);
    unsigned required_size = kernel.metadata.required_sub_group_size;
    struct item item = build_item(&kernel, variant, required_size ? required_size : WARP_SIZE);
    keep_null_pointers(module);
    if (variant->optimise)
        optimise_work_item(&item);
    run_traced(module, NULL, NORMALISE);
    struct layout layout = choose_layout(&item);
    if (variant->output == OUTPUT_REPORT) {
        report_layout(&item, &layout);
        return;
    }
    mark_unchanging_loads(&item);
    lower_warp_primitives(&item);

    struct gpu_kernel header = {0};
    LLVMValueRef entry = build_thread(&item, &layout, join_items(&item, &layout), &header);
    run_traced(module, NULL, "always-inline");
    for_each_function(module, lower_barriers);
    for_each_function(module, lower_atomics);
    run_traced(module, NULL, "globaldce");
    LLVMSetSubprogram(entry, source_function);

    retarget_to_gpu(entry, entry_name(kernel.name), &header, variant->scale, machine);
    if (variant->optimise) {
        optimise_thread(module, machine, variant);
        join_accesses(module, machine);
    } else {
        /* As the code generator would, too late for cast_through_generic. */
        run_traced(module, machine, "function(sroa,infer-address-spaces)");
    }
    for_each_function(module, simplify_roots);
    for_each_function(module, lower_divisions);
    for_each_function(module, lower_conversions);
    for_each_function(module, work_around_back_end);
    pad_constant_data(module);
    cast_through_generic(module);
    verify_module(module, "lowering");
    write_gpu_code(module, machine, variant, kernel.name, header, explain_layout(&item, &layout, &header));
}
