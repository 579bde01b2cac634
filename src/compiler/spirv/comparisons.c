/* Comparing, classifying and selecting. */
#include "compiler/spirv/builtins.h"

static LLVMValueRef compare(struct reader *r, LLVMIntPredicate predicate, LLVMValueRef left)
{
    return LLVMBuildICmp(r->builder, predicate, left, typed_at(r, 1, LLVMTypeOf(left)), "");
}

static LLVMValueRef compare_integers(struct reader *r, LLVMIntPredicate predicate)
{
    return compare(r, predicate, integers_at(r, 0));
}

static LLVMValueRef compare_floats(struct reader *r, LLVMRealPredicate predicate)
{
    LLVMValueRef left = floats_at(r, 0);
    LLVMValueRef truth = LLVMBuildFCmp(r->builder, predicate, left, typed_at(r, 1, LLVMTypeOf(left)), "");
    apply_arithmetic_decorations(r, truth);
    return truth;
}

/* These builtins give an int for any scalar, and integers of the components' size for a vector. */
static LLVMValueRef classify(struct reader *r, const char *name)
{
    LLVMValueRef value = floats_at(r, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef truth = shaped_like(type, LLVMIntType(component_count(type) > 1 ? component_bits(type) : 32));
    return LLVMBuildIsNotNull(r->builder, CALL_BUILTIN(r, NO_EFFECTS, truth, name, number_argument(r, value, true)),
                              "");
}

static LLVMValueRef build_choice(struct reader *r)
{
    LLVMValueRef condition = value_at(r, 0), if_true = value_at(r, 1);
    LLVMTypeRef type = LLVMTypeOf(if_true);
    if (LLVMTypeOf(condition) != LLVMInt1Type())
        typed_at(r, 0, shaped_like(type, LLVMInt1Type()));
    return LLVMBuildSelect(r->builder, condition, if_true, typed_at(r, 2, type), "");
}

LLVMValueRef build_comparison(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpIEqual:
    case SpvOpLogicalEqual: return compare_integers(r, LLVMIntEQ);
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual: return compare_integers(r, LLVMIntNE);
    case SpvOpUGreaterThan: return compare_integers(r, LLVMIntUGT);
    case SpvOpSGreaterThan: return compare_integers(r, LLVMIntSGT);
    case SpvOpUGreaterThanEqual: return compare_integers(r, LLVMIntUGE);
    case SpvOpSGreaterThanEqual: return compare_integers(r, LLVMIntSGE);
    case SpvOpULessThan: return compare_integers(r, LLVMIntULT);
    case SpvOpSLessThan: return compare_integers(r, LLVMIntSLT);
    case SpvOpULessThanEqual: return compare_integers(r, LLVMIntULE);
    case SpvOpSLessThanEqual: return compare_integers(r, LLVMIntSLE);
    case SpvOpPtrEqual: return compare(r, LLVMIntEQ, pointer_at(r, 0));
    case SpvOpPtrNotEqual: return compare(r, LLVMIntNE, pointer_at(r, 0));
    case SpvOpFOrdEqual: return compare_floats(r, LLVMRealOEQ);
    case SpvOpFUnordEqual: return compare_floats(r, LLVMRealUEQ);
    case SpvOpLessOrGreater:
    case SpvOpFOrdNotEqual: return compare_floats(r, LLVMRealONE);
    case SpvOpFUnordNotEqual: return compare_floats(r, LLVMRealUNE);
    case SpvOpFOrdLessThan: return compare_floats(r, LLVMRealOLT);
    case SpvOpFUnordLessThan: return compare_floats(r, LLVMRealULT);
    case SpvOpFOrdGreaterThan: return compare_floats(r, LLVMRealOGT);
    case SpvOpFUnordGreaterThan: return compare_floats(r, LLVMRealUGT);
    case SpvOpFOrdLessThanEqual: return compare_floats(r, LLVMRealOLE);
    case SpvOpFUnordLessThanEqual: return compare_floats(r, LLVMRealULE);
    case SpvOpFOrdGreaterThanEqual: return compare_floats(r, LLVMRealOGE);
    case SpvOpFUnordGreaterThanEqual: return compare_floats(r, LLVMRealUGE);
    case SpvOpOrdered: return compare_floats(r, LLVMRealORD);
    case SpvOpUnordered: return compare_floats(r, LLVMRealUNO);
    case SpvOpIsNan: return classify(r, "isnan");
    case SpvOpIsInf: return classify(r, "isinf");
    case SpvOpIsFinite: return classify(r, "isfinite");
    case SpvOpIsNormal: return classify(r, "isnormal");
    case SpvOpSignBitSet: return classify(r, "signbit");
    case SpvOpSelect: return build_choice(r);
    default: return NULL;
    }
}
