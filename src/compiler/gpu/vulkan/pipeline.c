/* The pipeline for Vulkan: one work-item, then those of a thread, then ever fewer kinds of instruction. */
#include "compiler/gpu/vulkan/vulkan.h"

#include "compiler/gpu/nvptx/ptx.h"
#include "compiler/gpu/passes.h"
#include "compiler/gpu/stages.h"
#include "compiler/gpu/vulkan/constants.h"
#include "compiler/gpu/vulkan/passes.h"
#include "compiler/gpu/vulkan/structure.h"
#include "compiler/library/library.h"
#include "compiler/passes/conversions.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/pipeline.h"
#include "compiler/passes/powers.h"
#include "compiler/support/retype.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>

#define TARGET_NAME "vulkan"

/* LLVM's passes want a machine, and NVIDIA's serves as the model of a GPU. No code is made for it. */
enum { MODEL_CAPABILITY = 80 };

enum { LEAST_LOCAL_BYTES = 16 << 10 }; /* that Vulkan lets a device have */

static bool is_rare(LLVMValueRef function)
{
    return starts_with(name_of(function), "__rare_") || starts_with(name_of(function), "__vulkan_huge_");
}

/* Drivers inline every function anyway. But a rare one should not count against the unrolling of its loop. */
enum inlining { ALL_BUT_RARE, ALL };

static void inline_functions(const struct shader *shader, enum inlining which)
{
    FOR_EACH_FUNCTION (function, shader->module) {
        if (LLVMIsDeclaration(function) || (which == ALL_BUT_RARE && is_rare(function)))
            continue;
        remove_attribute(function, WHOLE_FUNCTION, "optnone");
        remove_attribute(function, WHOLE_FUNCTION, "noinline");
        if (function == shader->function)
            continue;
        prepare_for_inlining(function);
        value_list users = users_of(function);
        FOR_EACH (call, users)
            if (LLVMIsACallInst(*call))
                remove_attribute(*call, WHOLE_FUNCTION, "noinline");
    }
    run_traced(shader->module, NULL, "always-inline,globaldce");
}

static LLVMTypeRef in_model_space(LLVMTypeRef type)
{
    bool is_generic = type == pointer_type(SPACE_CONSTANT) || type == pointer_type(SPACE_GENERIC);
    return is_generic ? pointer_type(SPACE_PRIVATE) : type;
}

static void optimise(struct shader *shader, const struct item *item, LLVMTargetMachineRef model)
{
    const char *name = arena_format("%s", name_of(shader->function));
    LLVMSetTarget(shader->module, LLVMGetTargetMachineTriple(model));
    retype_module(shader->module, in_model_space);
    shader->function = LLVMGetNamedFunction(shader->module, name);
    if (shader->variant->optimise)
        optimise_thread(&(struct gpu_thread){shader->function, shader->variant, &shader->header.common,
                                             read_vulkan_index, item->has_barriers, LEAST_LOCAL_BYTES},
                        model);
    inline_functions(shader, ALL);
    run_traced(shader->module, NULL, "function(sroa,lower-expect,lower-constant-intrinsics,scalarizer,adce),globaldce");
    run_traced(shader->module, model, "require<libcall-lowering-info>,function(expand-ir-insts<O2>)");
}

/* A routine may need others. */
static bool inline_routines(const struct shader *shader, enum routines which)
{
    if (!call_routines(shader, which))
        return false;
    char *triple = arena_format("%s", LLVMGetTarget(shader->module));
    char *layout = arena_format("%s", LLVMGetDataLayoutStr(shader->module));
    LLVMSetTarget(shader->module, SPIR_TARGET); /* as the library's, or the linker would warn */
    LLVMSetDataLayout(shader->module, SPIR_DATA_LAYOUT);
    library_link(shader->module);
    LLVMSetTarget(shader->module, triple);
    LLVMSetDataLayout(shader->module, layout);
    inline_functions(shader, ALL_BUT_RARE);
    run_traced(shader->module, NULL, "function(instsimplify,early-cse,dce)");
    return true;
}

/* Loops are unrolled and work-items joined by their size, so what will be long must be long by then. */
static void show_true_size(const struct shader *shader)
{
    inline_functions(shader, ALL_BUT_RARE);
    run_traced(shader->module, NULL, "function(sroa,early-cse," COMBINE ",simplifycfg,scalarizer," COMBINE ")");
    while (inline_routines(shader, ROUTINES_FOR_ROUNDING))
        continue;
}

/* No instcombine may run from here on, for it would make anew what has been lowered. */
static void lower_arithmetic(const struct shader *shader)
{
    restore_sign_extensions(shader);
    for (bool has_changed = true; has_changed;) {
        has_changed = lower_intrinsics(shader);
        has_changed |= inline_routines(shader, ALL_ROUTINES);
    }
    run_traced(shader->module, NULL, "function(early-cse,adce,simplifycfg)");
    /* simplifycfg makes a sparse switch dense by rotating, or by counting zeros. */
    while (lower_intrinsics(shader))
        continue;
}

static void fit_block(struct layout *layout, const struct item *item, unsigned most_threads)
{
    unsigned *threads = layout->threads;
    while (!uses_groups(item) && threads[0] * threads[1] * threads[2] > most_threads) {
        unsigned axis = threads[2] > 1 ? 2 : threads[1] > 1;
        threads[axis] /= 2;
        if (layout->copies[axis].step > 1)
            layout->copies[axis].step = threads[axis];
    }
}

void compile_for_vulkan(struct extracted_kernel kernel, const struct variant *variant)
{
    limit_unrolling(variant->vulkan.bits & VULKAN_FEW_REGISTERS);
    static const char *const llvm_options[] = {"clarion-cc", "-expand-div-rem-bits=64", "-expand-fp-convert-bits=64"};
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
    LLVMTargetMachineRef model = create_gpu_machine(&(struct variant){.gpu = MODEL_CAPABILITY}, &kernel.metadata);
    struct shader shader = {.variant = variant, .module = kernel.module};
    LLVMStripModuleDebugInfo(shader.module);
    forget_spir_attributes(shader.module);
    settle_vulkan_facts(&shader);
    if (!has_trait(&shader, VULKAN_DENORMALS_32))
        flush_arguments(&shader);
    FOR_EACH_FUNCTION (function, shader.module)
        if (is_rare(function))
            add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
    LLVMSetModuleDataLayout(shader.module, LLVMCreateTargetDataLayout(model));

    for_each_function(shader.module, expand_whole_powers);
    for_each_function(shader.module, guard_division);
    for_each_function(shader.module, mark_inexact_divisions);
    for_each_function(shader.module, define_conversions);
    unsigned required_size = kernel.metadata.required_sub_group_size;
    unsigned sub_group_size = required_size ? required_size : smaller(WARP_SIZE, variant->vulkan.sub_group_size);
    struct item item = build_item(&kernel, variant, sub_group_size);
    shader.function = item.function;
    struct gpu_kernel *header = &shader.header.common;
    choose_textures(&item, header);
    lower_vulkan_textures(&shader, &item);
    if (variant->optimise) {
        show_true_size(&shader);
        optimise_work_item(&item);
    } else {
        run_traced(shader.module, NULL, NORMALISE);
    }
    struct layout layout = choose_layout(&item);
    fit_block(&layout, &item, variant->vulkan.most_threads);
    if (variant->output == OUTPUT_REPORT) {
        report_layout(&item, &layout, TARGET_NAME);
        return;
    }
    mark_unchanging_loads(&item);
    shader.function = build_thread(&item, &layout, join_items(&item, &layout), read_vulkan_index, header);
    inline_functions(&shader, ALL_BUT_RARE);
    lower_sub_group_calls(&shader, sub_group_size);
    optimise(&shader, &item, model);

    expand_saturating_conversions(shader.function);
    widen_large_copies(shader.function);
    expand_memory_intrinsics(shader.function);
    gather_tables(&shader);
    lower_memory(&shader);
    lower_vulkan_barriers(&shader);
    lower_arithmetic(&shader);
    hide_from_driver(&shader);
    stretch_waiting_loops(&shader);
    structure_control_flow(&shader);
    if (has_trait(&shader, VULKAN_LOADS_WHEN_IDLE))
        guard_idle_loads(&shader);
    unfold_expressions(shader.function);
    verify_module(shader.module, "lowering");
    write_shader(&shader, explain_layout(&item, &layout, header, TARGET_NAME));
}
