#include "compiler/cpu/leeway.h"

static LLVMValueRef build_settled(LLVMBuilderRef builder, LLVMValueRef call, enum cpu_level level)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
    if (CPU_LEVEL_HAS_FMA(level) && element_type(type) != LLVMHalfType())
        return build_intrinsic(builder, "llvm.fma", &type, 1, operands, COUNT_OF(operands));
    return LLVMBuildFAdd(builder, LLVMBuildFMul(builder, operands[0], operands[1], ""), operands[2], "");
}

void settle_multiply_adds(LLVMModuleRef module, enum cpu_level level)
{
    FOR_EACH_FUNCTION (function, module) {
        if (!starts_with(name_of(function), "llvm.fmuladd."))
            continue;
        value_list users = users_of(function);
        FOR_EACH (call, users) {
            LLVMBuilderRef builder = builder_before(*call);
            replace_instruction(*call, copy_fast_math(*call, build_settled(builder, *call, level)));
            LLVMDisposeBuilder(builder);
        }
    }
}

bool may_round_freely(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction))
                return true;
    return false;
}

static bool uses_local_memory(const struct item *item)
{
    for (unsigned i = 0; i < item->kernel->metadata.argument_count; i++)
        if (item->kernel->arguments[i].kind == ARGUMENT_LOCAL)
            return true;
    return item->local_variables.count || item->uses_group_scratch;
}

struct leeway find_leeway(const struct item *item, const struct plan *plan, bool rounds_freely)
{
    struct leeway leeway = {.width = plan->width};
    if (!item->variant->optimise || item->variant->check)
        return leeway;
    FOR_EACH (integer, item->integers)
        if (leeway.integer_count < MAX_INTEGER_FIELDS &&
            LLVMGetFirstUse(LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + integer->argument)))
            leeway.integers[leeway.integer_count++] = integer->field;
    /* Code from GPUs often leaves out the barriers between work-items that it takes to run in step. */
    leeway.must_keep_width = plan->width > 1 && (item->variant->width || uses_sub_groups(item) || item->has_barriers ||
                                                 uses_local_memory(item));
    if (may_vary_width(&leeway))
        leeway.width *= plan->interleaved;
    leeway.may_be_swapped = !(item->kernel->metadata.flags & KERNEL_USES_PRINTF) && !rounds_freely;
    return leeway;
}
