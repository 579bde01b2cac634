#include "compiler/passes/extrema.h"

#include "compiler/analysis/real_range.h"

static bool is_extremum(LLVMValueRef value)
{
    return calls(value, "llvm.minnum.") || calls(value, "llvm.maxnum.");
}

void hide_extrema(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (is_extremum(instruction))
            add_attribute(instruction, WHOLE_FUNCTION, "nobuiltin", 0);
}

static bool may_be_zero(struct real_range range)
{
    return range.low <= 0 && range.high >= 0;
}

/* The first form is two instructions on x86 and the second three, as LLVM's own is. */
static LLVMValueRef build_extremum(LLVMBuilderRef builder, bool is_minimum, LLVMValueRef first, LLVMValueRef second)
{
    if (!range_of_real(second).may_be_nan)
        return LLVMBuildSelect(builder,
                               LLVMBuildFCmp(builder, is_minimum ? LLVMRealOLE : LLVMRealOGE, first, second, ""), first,
                               second, "");
    /* In the other order, LLVM would join the two choices, and miss the instruction. */
    first = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, first, first, ""), second, first, "");
    LLVMValueRef is_better = LLVMBuildFCmp(builder, is_minimum ? LLVMRealOLT : LLVMRealOGT, second, first, "");
    return LLVMBuildSelect(builder, is_better, second, first, "");
}

void define_extrema(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        if (!is_extremum(*call))
            continue;
        remove_attribute(*call, WHOLE_FUNCTION, "nobuiltin");
        LLVMValueRef first = LLVMGetOperand(*call, 0), second = LLVMGetOperand(*call, 1);
        if (!may_be_zero(range_of_real(first)) || !may_be_zero(range_of_real(second)))
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        replace_instruction(*call, build_extremum(builder, calls(*call, "llvm.minnum."), first, second));
        LLVMDisposeBuilder(builder);
    }
}
