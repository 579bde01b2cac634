/* A test of a linear value, such as `id < n`, is decided for a whole packet by the value's two ends. */
#include "compiler/vectorize/widener.h"

static struct verdict poll_lanes(struct widener *w, LLVMValueRef condition)
{
    LLVMValueRef lanes = LLVMBuildFreeze(w->builder, vector_of(w, condition), "");
    LLVMValueRef all = in_all_active_lanes(w, lanes),
                 none = in_all_active_lanes(w, LLVMBuildNot(w->builder, lanes, ""));
    return (struct verdict){all, LLVMBuildOr(w->builder, all, none, "")};
}

static struct verdict compare_ends(struct widener *w, LLVMValueRef comparison, unsigned moving)
{
    LLVMBuilderRef builder = w->builder;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_equality = predicate <= LLVMIntNE, is_signed = is_equality || predicate >= LLVMIntSGT;
    struct ends ends = ends_of(w, LLVMGetOperand(comparison, moving), is_signed);
    LLVMValueRef fixed = LLVMBuildFreeze(builder, scalar_of(w, LLVMGetOperand(comparison, !moving)), "");
    fixed = LLVMBuildIntCast2(builder, fixed, LLVMInt64Type(), is_signed, "");
    if (is_equality) {
        bool rises = shape(w, LLVMGetOperand(comparison, moving)).stride > 0;
        LLVMValueRef low = rises ? ends.first : ends.last, high = rises ? ends.last : ends.first;
        LLVMValueRef misses = LLVMBuildICmp(builder, LLVMIntUGT, LLVMBuildSub(builder, fixed, low, ""),
                                            LLVMBuildSub(builder, high, low, ""), "");
        return (struct verdict){LLVMConstInt(LLVMInt1Type(), predicate == LLVMIntNE, false),
                                LLVMBuildAnd(builder, ends.holds, misses, "")};
    }
    LLVMValueRef results[] = {ends.first, ends.last};
    for (unsigned i = 0; i < 2; i++)
        results[i] = LLVMBuildICmp(builder, predicate, moving ? fixed : results[i], moving ? results[i] : fixed, "");
    return (struct verdict){
        results[0],
        LLVMBuildAnd(builder, ends.holds, LLVMBuildICmp(builder, LLVMIntEQ, results[0], results[1], ""), "")};
}

/* The first lane speaks for all, even if it is idle. */
static struct verdict compare_in_step(struct widener *w, LLVMValueRef comparison)
{
    LLVMBuilderRef builder = w->builder;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMValueRef sides[2], holds = LLVMConstAllOnes(LLVMInt1Type());
    bool is_sure = is_always_unanimous(w->divergence, comparison);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef operand = LLVMGetOperand(comparison, i);
        if (is_sure) {
            sides[i] = linear_forms(w, operand).scalar;
            if (predicate <= LLVMIntNE)
                sides[i] = LLVMBuildTruncOrBitCast(builder, sides[i], LLVMTypeOf(operand), "");
        } else {
            struct ends ends = ends_of(w, operand, predicate >= LLVMIntSGT);
            sides[i] = ends.first;
            holds = LLVMBuildAnd(builder, ends.holds, holds, "");
        }
    }
    if (is_sure && predicate > LLVMIntNE && predicate < LLVMIntSGT) /* as an idle lane's may be negative */
        predicate += LLVMIntSGT - LLVMIntUGT;
    return (struct verdict){LLVMBuildFreeze(builder, LLVMBuildICmp(builder, predicate, sides[0], sides[1], ""), ""),
                            LLVMBuildFreeze(builder, holds, "")};
}

static bool has_two_telling_ends(const struct widener *w, LLVMValueRef value)
{
    struct shape its = shape(w, value);
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind && its.stride && its.stride > INT8_MIN &&
           its.stride < INT8_MAX;
}

struct verdict test_position(struct widener *w, LLVMValueRef condition)
{
    struct verdict verdict = {NULL, LLVMConstAllOnes(LLVMInt1Type())};
    if (is_uniform(shape(w, condition))) {
        verdict.value = scalar_of(w, condition);
    } else if (compares_in_step(w->divergence, condition)) {
        verdict = compare_in_step(w, condition);
    } else if (LLVMIsAICmpInst(condition)) {
        unsigned moving = is_uniform(shape(w, LLVMGetOperand(condition, 0)));
        bool by_ends = is_uniform(shape(w, LLVMGetOperand(condition, !moving))) &&
                       has_two_telling_ends(w, LLVMGetOperand(condition, moving));
        verdict = by_ends ? compare_ends(w, condition, moving) : poll_lanes(w, condition);
        /* A part of a condition may be poison where the other parts say that it does not matter. */
        verdict.is_unanimous = LLVMBuildFreeze(w->builder, verdict.is_unanimous, "");
    } else {
        struct map parts = {0};
        for (unsigned i = 0; i < operand_count(condition); i++) {
            struct verdict part = test_position(w, LLVMGetOperand(condition, i));
            map_put(&parts, LLVMGetOperand(condition, i), part.value);
            verdict.is_unanimous = LLVMBuildAnd(w->builder, part.is_unanimous, verdict.is_unanimous, "");
        }
        verdict.value = copy_instruction(w, condition, &parts);
    }
    return verdict;
}

static LLVMValueRef is_unanimously(struct widener *w, struct verdict verdict, bool answer)
{
    LLVMValueRef value = answer ? verdict.value : LLVMBuildNot(w->builder, verdict.value, "");
    return LLVMBuildSelect(w->builder, verdict.is_unanimous, value, verdict.is_unanimous, "");
}

/* The ends tell nothing where a guess has failed, as it does for a bound that a minimum holds still. */
LLVMValueRef all_lanes_give(struct widener *w, LLVMValueRef condition, bool answer)
{
    if (!tests_position(w->divergence, condition))
        return is_unanimously(w, poll_lanes(w, condition), answer);
    struct verdict verdict = test_position(w, condition);
    struct fork fork = begin_fork(w, verdict.is_unanimous, true);
    take_other_way(w, &fork, is_unanimously(w, verdict, answer));
    return end_fork(w, &fork, is_unanimously(w, poll_lanes(w, condition), answer));
}
