/* The CPU's pipeline: one work-item, then a packet of them, then the groups around it.
 * docs/contributors/vectoriser.md tells why. */
#include "compiler/cpu/cpu.h"

#include "compiler/analysis/builtin_code.h"
#include "compiler/check/check.h"
#include "compiler/check/debug.h"
#include "compiler/cpu/folded_groups.h"
#include "compiler/cpu/late.h"
#include "compiler/cpu/object.h"
#include "compiler/cpu/packet_code.h"
#include "compiler/cpu/packets.h"
#include "compiler/cpu/parts.h"
#include "compiler/cpu/pieces.h"
#include "compiler/cpu/private_sums.h"
#include "compiler/cpu/transposed_arrays.h"
#include "compiler/passes/conversions.h"
#include "compiler/passes/extrema.h"
#include "compiler/passes/known_integers.h"
#include "compiler/passes/lanes_in_turn.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/passes/objects.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/pipeline.h"
#include "compiler/passes/powers.h"
#include "compiler/passes/waits.h"
#include "compiler/profile/counts.h"
#include "compiler/profile/lines.h"
#include "compiler/schedule/schedule.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/own_vectors.h"
#include "compiler/vectorize/prefetch.h"
#include "compiler/vectorize/report.h"
#include "compiler/vectorize/streamed_stores.h"
#include "compiler/vectorize/turn_packets.h"
#include "os/worker.h"
#include "util/numbers.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>

/* A module of more instructions takes seconds to compile, so it goes without the steps that cost much and gain little.
 */
enum { HUGE_MODULE_SIZE = 12000 };

/* In instructions. Values cross a barrier through memory anyway, so a cut between regions costs little. */
enum { LARGEST_WHOLE = 8000, LARGEST_WHOLE_WITH_BARRIERS = 3000 };

struct pipeline {
    const struct variant *variant;
    struct machine machine;
    LLVMModuleRef module;
    struct item item;
    struct plan plan;
    struct launch_tables tables;
    bool is_huge;
};

static void run(const struct pipeline *pipeline, const char *passes)
{
    run_traced(pipeline->module, pipeline->machine.llvm, passes);
}

static void run_llvm_vectoriser(const struct pipeline *pipeline, const char *passes)
{
    for_each_function(pipeline->module, offer_wide_maths_instructions);
    run(pipeline, passes);
}

static unsigned count_all_instructions(LLVMModuleRef module)
{
    unsigned count = 0;
    FOR_EACH_FUNCTION (function, module)
        count += count_instructions(function);
    return count;
}

static void save_time_if_huge(struct pipeline *pipeline)
{
    static const char *const llvm_options[] = {"clarion-cc", "-dse-memoryssa-scanlimit=16",
                                               "-dse-memoryssa-walklimit=16", "-dse-memoryssa-path-check-limit=4"};
    pipeline->is_huge = count_all_instructions(pipeline->module) > HUGE_MODULE_SIZE;
    if (pipeline->is_huge)
        LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
}

/* The others tell users of dimensions, ids and indices. */
static bool may_rearrange(const struct pipeline *pipeline)
{
    const struct variant *variant = pipeline->variant;
    return may_widen(&pipeline->item) && variant->optimise && !variant->check && !variant->debug && !variant->count &&
           variant->output != OUTPUT_REPORT;
}

static void simplify_work_item(struct pipeline *pipeline)
{
    if (may_widen(&pipeline->item))
        for_each_function(pipeline->module, ignore_volatile_constants);
    tolerate_overflow(&pipeline->item);
    run(pipeline, "function(sroa,early-cse," COMBINE ",simplifycfg)");
    if (may_rearrange(pipeline) && fold_group(&pipeline->item, pipeline->machine.registers.lanes))
        run(pipeline, "function(" COMBINE ")");
    if ((may_widen(&pipeline->item) || pipeline->item.is_faster_unwidened) && find_float_atomics(pipeline->module))
        run(pipeline, "function(" COMBINE ",simplifycfg)");
    for (unsigned depth = 0; depth < 3 && may_widen(&pipeline->item) && flatten_small_choices(pipeline->item.function);
         depth++)
        run(pipeline, "function(simplifycfg," COMBINE ")");
    if (may_widen(&pipeline->item) && may_have_clipped_loops(pipeline->item.function)) {
        run(pipeline, "function(" SIMPLE_LOOPS ")");
        unclip_loops(pipeline->item.function);
    }
}

static void unroll_stages(const struct pipeline *pipeline)
{
    for (unsigned depth = 0; depth < 2 && has_shifting_counter(pipeline->item.function); depth++) {
        run(pipeline, "function(" HOIST "," SIMPLE_LOOPS ")");
        if (!mark_stages(pipeline->item.function))
            return;
        run(pipeline, "function(loop(loop-unroll-full)," COMBINE ",simplifycfg)");
        add_note("a loop of stages is unrolled");
    }
}

/* Nothing here may copy a barrier onto a divergent path, or merge accesses of different shapes. */
static void optimise_work_item(struct pipeline *pipeline)
{
    if (may_widen(&pipeline->item))
        for_each_function(pipeline->module, expand_memory_intrinsics);
    if (pipeline->variant->optimise && !pipeline->variant->check && pipeline->item.waiting == WAITS_NEVER)
        tell_objects_apart(&pipeline->item);
    if (pipeline->item.has_barriers && may_widen(&pipeline->item))
        unroll_stages(pipeline);
    if (uses_groups(&pipeline->item) && may_widen(&pipeline->item))
        unroll_shares(pipeline->item.function, pipeline->machine.llvm);
    run(pipeline,
        "cgscc(function-attrs),function(" HOIST ",simplifycfg," COMBINE ",loop(loop-deletion,loop-unroll-full),sroa)");
    if (may_widen(&pipeline->item) && !pipeline->variant->check && select_from_small_arrays(pipeline->item.function))
        run(pipeline, "function(adce,sroa,early-cse," COMBINE ",simplifycfg)");
    if (may_widen(&pipeline->item) && has_own_vectors(&pipeline->item)) {
        run(pipeline, NORMALISE);
        if (pipeline->variant->optimise && !pipeline->variant->count && pipeline->variant->output != OUTPUT_REPORT)
            join_components(&pipeline->item, pipeline->machine.llvm, pipeline->machine.registers);
        lay_out_own_vectors(&pipeline->item, pipeline->machine.registers);
    }
    if (may_widen(&pipeline->item) ? !pipeline->item.packs_vectors
                                   : pipeline->item.is_faster_unwidened && mostly_moves_components(&pipeline->item))
        run(pipeline, "function(scalarizer)");
    run(pipeline, "function(gvn<no-pre;no-load-pre>," COMBINE "," HOIST ",dse,adce,simplifycfg)");
    if (pipeline->variant->optimise && pipeline->item.waiting == WAITS_NEVER)
        run(pipeline, "function(loop-simplify,loop-load-elim,adce,simplifycfg)");
}

static void rearrange_local_arrays(const struct pipeline *pipeline)
{
    if (!pipeline->item.local_variables.count || !may_rearrange(pipeline))
        return;
    run(pipeline, NORMALISE);
    if (!transpose_local_arrays(&pipeline->item, pipeline->machine.registers.lanes))
        return;
    run(pipeline, "function(early-cse," COMBINE ",correlated-propagation," COMBINE "," HOIST ",early-cse,adce)");
    add_note("a local array is transposed");
}

static bool has_idle_lanes(const struct pipeline *pipeline)
{
    const struct variant *variant = pipeline->variant;
    const struct item *item = &pipeline->item;
    return variant->optimise && !variant->width && !variant->check && !variant->debug && !variant->count &&
           pipeline->plan.width == 1 && !item->reason_not_to_widen && item->waiting == WAITS_NEVER &&
           !pipeline->is_huge;
}

static bool cut_huge_functions(const struct pipeline *pipeline)
{
    unsigned largest = pipeline->item.has_barriers ? LARGEST_WHOLE_WITH_BARRIERS : LARGEST_WHOLE;
    if (count_all_instructions(pipeline->module) <= largest)
        return false;
    run(pipeline, "function(sroa,instsimplify,adce,simplifycfg," SIMPLE_LOOPS ")");
    value_list huge = {0};
    FOR_EACH_FUNCTION (function, pipeline->module)
        if (count_instructions(function) > largest)
            PUSH(huge, function);
    FOR_EACH (function, huge)
        cut_into_pieces(*function, largest);
    verify_module(pipeline->module, "cutting into pieces");
    return huge.count;
}

static void optimise_groups(const struct pipeline *pipeline)
{
    /* What unrolling could simplify in the kernel's own loops was weighed before they were widened. */
    static const char *const llvm_options[] = {"clarion-cc", "-unroll-max-iteration-count-to-analyze=0"};
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
    enum cpu_level level = pipeline->variant->level;
    run(pipeline, "function(sroa,early-cse," COMBINE ",simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>),"
                  "loop(indvars,loop-deletion,loop-unroll-full),sroa," COMBINE ")");
    value_list functions = {0};
    FOR_EACH_FUNCTION (function, pipeline->module)
        PUSH(functions, function);
    FOR_EACH (function, functions) {
        add_prefetches(*function);
        make_local_atomics_plain(*function);
        if (level != CPU_LEVEL_AVX512)
            lower_masked_accesses(*function, level);
    }
    run(pipeline, "function(mem2reg,early-cse<memssa>,simplifycfg)");
    if (level != CPU_LEVEL_AVX512)
        run(pipeline, "function(" HOIST ")");
    run(pipeline, "function(" COMBINE ",reassociate,loop-mssa(licm),adce,simplifycfg)");
    if (pipeline->plan.width == 1 && !pipeline->variant->width) /* The kernel's own loops may suit LLVM's vectoriser. */
        run_llvm_vectoriser(pipeline, "function(loop-vectorize," COMBINE ",simplifycfg)");
    if (level != CPU_LEVEL_AVX512) {
        FOR_EACH_FUNCTION (function, pipeline->module)
            keep_masks_wide(function, pipeline->machine.registers.lanes);
        run(pipeline, "function(adce)");
        for_each_function(pipeline->module, keep_blends_in_registers);
    }
}

static void suit_instruction_set(const struct pipeline *pipeline)
{
    FOR_EACH_FUNCTION (function, pipeline->module)
        lower_maths_instructions(function, pipeline->variant->level);
    if (pipeline->variant->level == CPU_LEVEL_NEON) {
        for_each_function(pipeline->module, round_longs_once);
        for_each_function(pipeline->module, keep_signs_of_chosen_zeros);
    }
    if (pipeline->variant->level == CPU_LEVEL_AVX2 && pipeline->variant->optimise)
        for_each_function(pipeline->module, convert_longs_together);
    if (pipeline->variant->level != CPU_LEVEL_NEON && pipeline->variant->optimise) {
        for_each_function(pipeline->module, compute_halves_as_floats);
        for_each_function(pipeline->module, read_lanes_from_memory);
        for_each_function(pipeline->module, repeat_elements_from_memory);
    }
    if (pipeline->variant->level == CPU_LEVEL_AVX512 && pipeline->variant->optimise) {
        for_each_function(pipeline->module, fuse_bitwise_logic);
        for_each_function(pipeline->module, order_streams);
    }
    for_each_function(pipeline->module, lower_streamed_stores);
}

/* It treats each function by itself. */
static void finish_functions(const void *context)
{
    const struct pipeline *pipeline = context;
    /* Code that was not widened has been through much the same passes already. */
    if (pipeline->variant->optimise && !(pipeline->is_huge && pipeline->plan.width == 1))
        optimise_groups(pipeline);
    suit_instruction_set(pipeline);
    if (pipeline->variant->optimise)
        for_each_function(pipeline->module, break_long_sums);
    for_each_function(pipeline->module, align_frame);
    if (pipeline->variant->level != CPU_LEVEL_NEON)
        for_each_function(pipeline->module, define_stored_shuffles);
}

/* Fixes what OpenCL or LLVM leaves open, before anything is folded. */
static void settle_meanings(struct extracted_kernel *kernel, const struct variant *variant)
{
    for_each_function(kernel->module, expand_small_powers);
    for_each_function(kernel->module, guard_division);
    for_each_function(kernel->module, define_conversions);
    for_each_function(kernel->module, forget_alignments);
    for_each_function(kernel->module, hide_extrema);
    settle_multiply_adds(kernel->module, variant->level);
    settle_maths_primitives(kernel->module, variant->level);
    if (variant->lone_items) {
        for_each_function(kernel->module, forget_groups_of_one);
        kernel->metadata.flags &= ~(uint32_t)KERNEL_USES_GROUPS;
    }
}

/* A kernel that waits may count on every atomic operation as a fence. */
static void read_before_atomics(const struct pipeline *pipeline, bool is_to_be_widened)
{
    if (!pipeline->variant->optimise || pipeline->variant->check || pipeline->item.waiting != WAITS_NEVER)
        return;
    FOR_EACH_FUNCTION (function, pipeline->module)
        if (skip_idle_atomics(function, is_to_be_widened))
            add_note("atomic operations that would change nothing only read");
}

static void make_tables(struct pipeline *pipeline)
{
    const struct variant *variant = pipeline->variant;
    if (!variant->has_many_items || !variant->optimise || variant->check || variant->count || pipeline->is_huge)
        return;
    pipeline->tables = tabulate_formulas(&pipeline->item, pipeline->machine.registers.lanes);
    if (!pipeline->tables.filler)
        return;
    run(pipeline,
        "function(adce,simplifycfg," COMBINE "," HOIST ",loop(loop-unroll-full)," COMBINE ",simplifycfg)," NORMALISE);
    add_note("costly values that few integers decide come from tables");
}

static void prepare_work_item(struct pipeline *pipeline)
{
    const struct variant *variant = pipeline->variant;
    if (variant->optimise || may_widen(&pipeline->item))
        simplify_work_item(pipeline);
    pipeline->item.waiting = prepare_waits(&pipeline->item);
    pipeline->item.orders_memory_between_groups |= pipeline->item.waiting != WAITS_NEVER;
    if (variant->optimise || may_widen(&pipeline->item))
        optimise_work_item(pipeline);
    rearrange_local_arrays(pipeline);
    if (variant->level != CPU_LEVEL_NEON)
        for_each_function(pipeline->module, expand_saturating_conversions);
    if (variant->optimise)
        for_each_function(pipeline->module, skip_tests_for_nan);
    add_counts(&pipeline->item);
    if (may_widen(&pipeline->item) && variant->output != OUTPUT_REPORT)
        read_before_atomics(pipeline, true);
    save_time_if_huge(pipeline);
    /* Code on its own vectors often tests their components one by one. */
    if (pipeline->item.reason_not_to_widen && !pipeline->is_huge)
        run_llvm_vectoriser(pipeline, "function(slp-vectorizer," COMBINE ")");
    run(pipeline, NORMALISE);
    make_tables(pipeline);
    if (variant->optimise && !variant->check && !pipeline->is_huge)
        hoist_invariant_choices(pipeline->item.function, pipeline->machine.llvm);
}

static void set_llvm_options(void)
{
    static const char *const options[] = {
        "clarion-cc",
        "-unroll-threshold=400",
        /* To save registers, it would run one chain after another, where we interleaved them on purpose. */
        "-enable-misched=false",
        /* Leftover turns before an unrolled loop would make its counter differ between lanes. */
        "-unroll-runtime-epilog",
        /* A packet would run both of the copies of a loop that these tests choose between. */
        "-runtime-check-per-loop-load-elim=0",
        "-loop-load-elimination-scev-check-threshold=0",
        /* An index that a choice mirrors or wraps has a shape, which it lacks after a branch. */
        "-two-entry-phi-node-folding-threshold=8",
    };
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
}

bool compile_for_cpu(struct extracted_kernel kernel, const struct variant *variant, bool is_faster_unwidened)
{
    set_llvm_options();
    if (variant->level != CPU_LEVEL_NEON)
        use_own_scheduler();
    struct pipeline pipeline = {variant, create_machine(variant), kernel.module, .is_huge = false};
    unsigned required = kernel.metadata.required_sub_group_size;
    unsigned lanes = required ? required : pipeline.machine.registers.lanes;
    struct debugged_module *debugged = variant->debug ? begin_debugging(&kernel) : NULL;
    struct checked_module *checked = variant->check ? begin_checks(&kernel) : NULL;
    struct places *places = variant->keeps_lines ? number_places(kernel.module) : NULL;
    if (variant->lacks_data)
        tag_builtins(kernel.module);
    if (variant->output != OUTPUT_REPORT && !debugged && !checked && !places)
        LLVMStripModuleDebugInfo(kernel.module);
    retarget(kernel.module, &pipeline.machine);

    settle_meanings(&kernel, variant);
    pipeline.item = build_item(&kernel, variant, lanes);
    pipeline.item.is_faster_unwidened = is_faster_unwidened;
    for_each_function(kernel.module, define_extrema);
    if (checked)
        add_checks(checked, &pipeline.item);
    prepare_work_item(&pipeline);
    json_t *report = plan_packets(&pipeline.item, &pipeline.machine, &pipeline.plan);
    if (pipeline.plan.loses_to_one_lane)
        return false;
    if (uses_sub_groups(&pipeline.item) && pipeline.item.waiting == WAITS_WITHIN_GROUP)
        run_lanes_in_turn(&pipeline.item, lanes);
    if (debugged)
        prepare_for_debugger(debugged, &pipeline.item, lanes);
    else if (!places)
        LLVMStripModuleDebugInfo(kernel.module);

    if (has_idle_lanes(&pipeline))
        fill_lanes_with_turns(&pipeline.item,
                              options_at_width(variant, &pipeline.machine, pipeline.machine.registers.lanes));
    struct summed_buffer summed = variant->optimise && !checked && !variant->count ? find_summed_buffer(&pipeline.item)
                                                                                   : (struct summed_buffer){0};
    struct group_code code = make_packet_code(&pipeline.item, &pipeline.machine, &pipeline.plan);
    struct entry entry = build_entry(&pipeline.item, &pipeline.plan, &code);
    verify_module(kernel.module, "vectorisation");
    run(&pipeline, "always-inline,globaldce");
    entry.summed = summed;
    entry.tables = pipeline.tables;
    if (summed.element_bytes)
        add_privately(entry.inner, entry.launch);
    read_before_atomics(&pipeline, false);
    bool is_cut = !debugged && !checked && cut_huge_functions(&pipeline);
    struct parts parts = {0};
    if (variant->output == OUTPUT_OBJECT && !places && is_cut && os_workers_are_copies)
        parts = compile_apart(entry.function, &pipeline.machine, finish_functions, &pipeline);
    finish_functions(&pipeline);
    entry.stack_bytes += parts.stack_bytes + bound_stack(kernel.module);
    add_outcome(report, &pipeline.item, &pipeline.plan, pipeline.machine.name, entry.stack_bytes);
    const char *explanation = explain(report, (unsigned)__builtin_popcount(variant->known_integers));
    export_kernel(entry, &pipeline.plan, arena_format("%s%s", explanation, list_notes()));
    publish_places(places, kernel.module);
    if (variant->output != OUTPUT_REPORT)
        write_code(kernel.module, &pipeline.machine, variant, parts.objects);
    else
        write_report(report);
    return true;
}
