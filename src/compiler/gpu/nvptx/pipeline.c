/* The pipeline for NVIDIA's GPUs: one work-item, then those of a thread, then PTX. docs/users/gpu.md tells why. */
#include "compiler/gpu/nvptx/nvptx.h"

#include "compiler/gpu/arguments.h"
#include "compiler/gpu/nvptx/passes.h"
#include "compiler/gpu/nvptx/ptx.h"
#include "compiler/gpu/passes.h"
#include "compiler/gpu/stages.h"
#include "compiler/gpu/thread.h"
#include "compiler/passes/conversions.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/pipeline.h"
#include "compiler/passes/powers.h"

#include <llvm-c/DebugInfo.h>

void compile_for_nvptx(struct extracted_kernel kernel, const struct variant *variant)
{
    limit_unrolling(false);
    LLVMTargetMachineRef machine = create_gpu_machine(variant, &kernel.metadata);
    LLVMModuleRef module = kernel.module;
    LLVMMetadataRef source_function = LLVMGetSubprogram(kernel.function);
    if (!source_function)
        LLVMStripModuleDebugInfo(module);
    forget_spir_attributes(module);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));

    for_each_function(module, expand_whole_powers);
    for_each_function(module, guard_division);
    for_each_function(module, mark_inexact_divisions);
    for_each_function(module, define_conversions);
    for_each_function(module, restore_register_classes);
    settle_machine_facts(module);
    unsigned required_size = kernel.metadata.required_sub_group_size;
    struct item item = build_item(&kernel, variant, required_size ? required_size : WARP_SIZE);
    keep_null_pointers(module);
    struct gpu_kernel header = {0};
    choose_textures(&item, &header);
    if (variant->optimise)
        optimise_work_item(&item);
    else
        run_traced(module, NULL, NORMALISE);
    struct layout layout = choose_layout(&item);
    thin_out_group(&item, &layout);
    if (variant->output == OUTPUT_REPORT) {
        report_layout(&item, &layout, gpu_name(variant));
        return;
    }
    mark_unchanging_loads(&item);
    lower_warp_primitives(&item);

    struct joined_items joined = join_items(&item, &layout);
    pack_groups(&item, &layout);
    LLVMValueRef entry = build_thread(&item, &layout, joined, read_special_register, &header);
    run_traced(module, NULL, "always-inline");
    lower_barriers(entry, &layout);
    for_each_function(module, lower_atomics);
    run_traced(module, NULL, "globaldce");
    lower_textures(&item, entry, &header);
    LLVMSetSubprogram(entry, source_function);

    retarget_to_gpu(entry, entry_name(kernel.name), &header, variant->scale, machine);
    if (variant->optimise) {
        optimise_thread(&(struct gpu_thread){entry, variant, &header, read_special_register, item.has_barriers,
                                             MOST_STATIC_SHARED_BYTES},
                        machine);
        run_traced(module, machine, NORMALISE);
        if (share_private_arrays(&item, entry, &header))
            run_traced(module, machine, "function(adce," COMBINE ",early-cse<memssa>," HOIST ")," NORMALISE);
        prefetch_in_loops(entry, variant->scale);
        compare_advanced_counters(entry);
        limit_strength_reduction(entry);
        for_each_function(module, lower_divisions);
        run_traced(module, machine, "function(early-cse,loop-mssa(licm<allowspeculation>),simplifycfg)");
        for_each_function(module, lower_differences);
        run_traced(module, machine, "function(adce)");
        for_each_function(module, break_long_sums);
    } else {
        /* As the code generator would, too late for cast_through_generic. */
        run_traced(module, machine, "function(sroa,infer-address-spaces)");
    }
    for_each_function(module, simplify_roots);
    for_each_function(module, lower_conversions);
    for_each_function(module, work_around_back_end);
    pad_constant_data(module);
    cast_through_generic(module);
    verify_module(module, "lowering");
    write_gpu_code(module, machine, variant, kernel.name, header,
                   explain_layout(&item, &layout, &header, gpu_name(variant)));
}
