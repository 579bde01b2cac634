#include "compiler/passes/extrema.h"

#include "compiler/analysis/real_range.h"
#include "compiler/support/map.h"

enum { MOST_ASSUMED = 128 };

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

/* The value that an instruction tests for being a NaN, or null. */
static LLVMValueRef tested_for_nan(LLVMValueRef test)
{
    bool is_test = LLVMIsAFCmpInst(test) &&
                   (LLVMGetFCmpPredicate(test) == LLVMRealUNO || LLVMGetFCmpPredicate(test) == LLVMRealORD);
    return is_test && LLVMIsNull(LLVMGetOperand(test, 1)) ? LLVMGetOperand(test, 0) : NULL;
}

static bool is_number(LLVMValueRef value, struct map *assumed);

/* A comparison that holds only for numbers vouches for its operands. */
static bool chooses_number(LLVMValueRef select, struct map *assumed)
{
    LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(select, 0)), tested = test ? tested_for_nan(test) : NULL;
    unsigned side_of_numbers = test && LLVMGetFCmpPredicate(test) & LLVMRealUNO ? 2 : 1;
    LLVMValueRef chosen = LLVMGetOperand(select, side_of_numbers);
    if (tested && tested == chosen)
        return is_number(tested, assumed);
    bool is_vouched = test && (LLVMGetOperand(test, 0) == chosen || LLVMGetOperand(test, 1) == chosen);
    return (is_vouched || is_number(chosen, assumed)) &&
           is_number(LLVMGetOperand(select, 3 - side_of_numbers), assumed);
}

/* By induction over the turns of loops. Each step needs all of its parts, so one that fails refutes the whole. */
static bool is_number(LLVMValueRef value, struct map *assumed)
{
    if (!set_add(assumed, value))
        return true;
    if (assumed->count > MOST_ASSUMED)
        return false;
    if (LLVMIsASelectInst(value))
        return chooses_number(value, assumed);
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < operand_count(value); i++)
        if (!is_number(LLVMGetOperand(value, i), assumed))
            return false;
    return LLVMIsAPHINode(value) || !range_of_real(value).may_be_nan;
}

void skip_tests_for_nan(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (test, instructions) {
        LLVMValueRef tested = tested_for_nan(*test);
        if (!tested || LLVMTypeOf(*test) != LLVMInt1Type() || !is_number(tested, &(struct map){0}))
            continue;
        bool holds = LLVMGetFCmpPredicate(*test) == LLVMRealORD;
        replace_instruction(*test, LLVMConstInt(LLVMInt1Type(), holds, false));
    }
}

static bool has_zero(LLVMValueRef value)
{
    if (!value || !LLVMIsConstant(value))
        return false;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        return LLVMIsAConstantFP(value) && LLVMConstRealGetDouble(value, &(LLVMBool){false}) == 0;
    bool is_found = false;
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(value)); i++)
        is_found |= has_zero(LLVMGetAggregateElement(value, i));
    return is_found;
}

static bool may_become_wrong_extremum(LLVMValueRef select)
{
    LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(select, 0));
    if (!test || LLVMTypeOf(LLVMGetOperand(test, 0)) != LLVMTypeOf(select))
        return false;
    unsigned order = LLVMGetFCmpPredicate(test) & ~(unsigned)LLVMRealUNO;
    LLVMValueRef if_true = LLVMGetOperand(select, 1), if_false = LLVMGetOperand(select, 2);
    bool is_true_maximum = order == LLVMRealOGT && if_true == LLVMGetOperand(test, 0) && LLVMIsNull(if_false);
    return (order == LLVMRealOLT || order == LLVMRealOGT) && (has_zero(if_true) || has_zero(if_false)) &&
           (has_zero(LLVMGetOperand(test, 0)) || has_zero(LLVMGetOperand(test, 1))) && !is_true_maximum;
}

void keep_signs_of_chosen_zeros(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (select, function) {
        if (!LLVMIsASelectInst(select) || !may_become_wrong_extremum(select))
            continue;
        LLVMValueRef test = LLVMGetOperand(select, 0), if_true = LLVMGetOperand(select, 1);
        LLVMRealPredicate opposite = LLVMGetFCmpPredicate(test) ^ LLVMRealPredicateTrue;
        LLVMBuilderRef builder = builder_before(select);
        LLVMSetOperand(select, 0,
                       LLVMBuildFCmp(builder, opposite, LLVMGetOperand(test, 0), LLVMGetOperand(test, 1), ""));
        LLVMSetOperand(select, 1, LLVMGetOperand(select, 2));
        LLVMSetOperand(select, 2, if_true);
        LLVMDisposeBuilder(builder);
    }
}
