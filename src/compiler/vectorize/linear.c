/* Computes linear values for the first lane alone, with the tests that their shapes depend on. Each case mirrors a rule
 * of analysis/shape.c. The first lane may be idle, so nothing here promises that it does not overflow. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"

static struct forms linear(LLVMValueRef first_lane, LLVMValueRef step, LLVMValueRef holds)
{
    return (struct forms){.scalar = first_lane, .step = step, .holds = holds};
}

static LLVMValueRef both(struct widener *w, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMIsAConstantInt(a) && !LLVMIsNull(a))
        return b;
    return LLVMIsAConstantInt(b) && !LLVMIsNull(b) ? a : LLVMBuildAnd(w->builder, a, b, "");
}

static LLVMValueRef equal(struct widener *w, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildICmp(w->builder, LLVMIntEQ, a, b, "");
}

static LLVMValueRef extend(struct widener *w, LLVMValueRef value, bool is_signed)
{
    return LLVMBuildIntCast2(w->builder, value, LLVMInt64Type(), is_signed, "");
}

LLVMValueRef wrap_as(struct widener *w, LLVMValueRef value, LLVMTypeRef type, bool is_signed)
{
    return extend(w, LLVMBuildTrunc(w->builder, value, type, ""), is_signed);
}

struct ends ends_of(struct widener *w, LLVMValueRef value, bool is_signed)
{
    struct forms forms = linear_forms(w, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    struct ends ends = {.first = wrap_as(w, forms.scalar, type, is_signed), .step = wrap_as(w, forms.step, type, true)};
    LLVMValueRef distance =
        LLVMBuildMul(w->builder, ends.step, w->last_lane ? w->last_lane : const_i64(w->options.width - 1), "");
    ends.last = LLVMBuildAdd(w->builder, ends.first, distance, "");
    LLVMValueRef fits;
    if (LLVMGetIntTypeWidth(type) < 64)
        fits = equal(w, ends.last, wrap_as(w, ends.last, type, is_signed));
    else if (shape(w, value).stride < 0)
        fits = LLVMBuildICmp(w->builder, is_signed ? LLVMIntSGE : LLVMIntUGE, ends.first, ends.last, "");
    else
        fits = LLVMBuildICmp(w->builder, is_signed ? LLVMIntSLE : LLVMIntULE, ends.first, ends.last, "");
    ends.holds = both(w, forms.holds, fits);
    return ends;
}

/* The instruction's result, extended, when its moving operand has the given value. */
static LLVMValueRef evaluate_at(struct widener *w, LLVMValueRef instruction, const struct derivation *derivation,
                                LLVMValueRef value)
{
    struct map operands = {0};
    map_put(&operands, LLVMGetOperand(instruction, derivation->moving),
            LLVMBuildTrunc(w->builder, value, LLVMTypeOf(instruction), ""));
    LLVMValueRef result = copy_instruction(w, instruction, &operands);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(result);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMLShr || opcode == LLVMAShr)
        LLVMSetExact(result, false);
    if (calls(result, "llvm.abs."))
        LLVMSetOperand(result, 1, LLVMConstNull(LLVMInt1Type()));
    return extend(w, result, derivation->is_signed);
}

/* The remainder at the first lane tells whether the last has the same quotient, which spares a second division. */
static struct forms widen_quotient(struct widener *w, LLVMValueRef division, const struct derivation *derivation,
                                   struct ends ends, LLVMValueRef first)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef divisor = extend(w, scalar_of(w, LLVMGetOperand(division, 1)), derivation->is_signed);
    bool is_remainder = derivation->rule == RULE_REMAINDER;
    LLVMValueRef multiple =
        is_remainder ? LLVMBuildSub(builder, ends.first, first, "") : LLVMBuildMul(builder, first, divisor, "");
    LLVMValueRef rest = LLVMBuildSub(builder, ends.last, multiple, "");
    LLVMValueRef signs = LLVMBuildOr(builder, LLVMBuildOr(builder, ends.first, rest, ""), divisor, "");
    LLVMValueRef stays = both(w, LLVMBuildICmp(builder, LLVMIntSGE, signs, const_i64(0), ""),
                              LLVMBuildICmp(builder, LLVMIntSLT, rest, divisor, ""));
    return linear(first, is_remainder ? ends.step : const_i64(0), both(w, ends.holds, stays));
}

/* These operations are monotonic between edges, so the two ends decide whether there is an edge in the packet. */
static struct forms widen_guess(struct widener *w, LLVMValueRef instruction, const struct derivation *derivation)
{
    LLVMBuilderRef builder = w->builder;
    struct ends ends = ends_of(w, LLVMGetOperand(instruction, derivation->moving), derivation->is_signed);
    LLVMValueRef first = evaluate_at(w, instruction, derivation, ends.first);
    if (derivation->rule == RULE_SHIFT_RIGHT)
        return linear(first, const_i64((uint64_t)derivation->shape.stride), ends.holds);
    if (is_integer_division(instruction) && !LLVMIsConstant(LLVMGetOperand(instruction, 1)))
        return widen_quotient(w, instruction, derivation, ends, first);
    LLVMValueRef last = evaluate_at(w, instruction, derivation, ends.last);
    switch (derivation->rule) {
    case RULE_QUOTIENT: return linear(first, const_i64(0), both(w, ends.holds, equal(w, first, last)));
    case RULE_CLAMP: {
        LLVMValueRef untouched = both(w, equal(w, first, ends.first), equal(w, last, ends.last));
        return linear(ends.first, ends.step, both(w, ends.holds, untouched));
    }
    case RULE_SLOPE:
    case RULE_REMAINDER: {
        LLVMValueRef same_loss =
            equal(w, LLVMBuildSub(builder, ends.first, first, ""), LLVMBuildSub(builder, ends.last, last, ""));
        return linear(first, ends.step, both(w, ends.holds, same_loss));
    }
    case RULE_HIGH_BITS: { /* the ends may differ only below the mask */
        uint64_t mask = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 1));
        LLVMValueRef changes = LLVMBuildXor(builder, ends.first, ends.last, "");
        LLVMValueRef stays = LLVMBuildICmp(builder, LLVMIntULT, changes, const_i64(mask & -mask), "");
        return linear(first, const_i64(0), both(w, ends.holds, stays));
    }
    default: { /* the ends may differ only in the mask's trailing ones, and in bits that the stride never changes */
        LLVMValueRef mask = scalar_of(w, LLVMGetOperand(instruction, !derivation->moving));
        if (LLVMGetInstructionOpcode(instruction) == LLVMOr)
            mask = LLVMBuildNot(builder, mask, "");
        mask = extend(w, mask, false);
        uint64_t stride = (uint64_t)derivation->shape.stride;
        mask = LLVMBuildOr(builder, mask, const_i64((stride & -stride) - 1), "");
        LLVMValueRef higher =
            LLVMBuildOr(builder, LLVMBuildNot(builder, mask, ""), LLVMBuildAdd(builder, mask, const_i64(1), ""), "");
        LLVMValueRef carried = LLVMBuildAnd(builder, LLVMBuildXor(builder, ends.first, ends.last, ""), higher, "");
        return linear(first, ends.step, both(w, ends.holds, LLVMBuildIsNull(builder, carried, "")));
    }
    }
}

static struct forms widen_offset(struct widener *w, LLVMValueRef getelementptr)
{
    struct forms forms = linear_forms(w, LLVMGetOperand(getelementptr, 0));
    struct offset offset = offset_of(getelementptr);
    FOR_EACH (term, offset.terms) {
        struct forms index = linear_forms(w, term->index);
        LLVMTypeRef element = LLVMArrayType2(LLVMInt8Type(), term->scale);
        forms.scalar = LLVMBuildGEP2(w->builder, element, forms.scalar, &index.scalar, 1, "");
        forms.step =
            LLVMBuildAdd(w->builder, forms.step, LLVMBuildMul(w->builder, index.step, const_i64(term->scale), ""), "");
        forms.holds = both(w, forms.holds, index.holds);
    }
    if (offset.constant)
        forms.scalar = build_byte_offset(w->builder, forms.scalar, const_i64(offset.constant));
    return forms;
}

static struct forms widen_select(struct widener *w, LLVMValueRef select, const struct derivation *derivation)
{
    LLVMBuilderRef builder = w->builder;
    struct verdict verdict = test_position(w, LLVMGetOperand(select, 0));
    LLVMValueRef condition = LLVMBuildFreeze(builder, verdict.value, "");
    if (derivation->rule == RULE_SELECT_ONE_SIDE) {
        struct forms forms = linear_forms(w, LLVMGetOperand(select, derivation->moving));
        LLVMValueRef is_chosen = derivation->moving == 1 ? condition : LLVMBuildNot(builder, condition, "");
        forms.holds = both(w, forms.holds, both(w, verdict.is_unanimous, is_chosen));
        return forms;
    }
    struct forms yes = linear_forms(w, LLVMGetOperand(select, 1)), no = linear_forms(w, LLVMGetOperand(select, 2));
    yes.scalar = LLVMBuildSelect(builder, condition, yes.scalar, no.scalar, "");
    yes.step = LLVMBuildSelect(builder, condition, yes.step, no.step, "");
    yes.holds = both(w, verdict.is_unanimous, LLVMBuildSelect(builder, condition, yes.holds, no.holds, ""));
    return yes;
}

static struct forms widen_test(struct widener *w, LLVMValueRef extension)
{
    struct verdict verdict = test_position(w, LLVMGetOperand(extension, 0));
    return linear(extend(w, LLVMBuildFreeze(w->builder, verdict.value, ""), LLVMIsASExtInst(extension)), const_i64(0),
                  verdict.is_unanimous);
}

static struct forms widen_conversion(struct widener *w, LLVMValueRef instruction, const struct derivation *derivation)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, 0);
    if (derivation->rule == RULE_EXTEND && !(derivation->is_signed && shape(w, operand).never_wraps)) {
        struct ends ends = ends_of(w, operand, derivation->is_signed);
        return linear(ends.first, ends.step, ends.holds);
    }
    struct forms forms = linear_forms(w, operand);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr || opcode == LLVMAddrSpaceCast)
        forms.scalar = LLVMBuildCast(w->builder, opcode, forms.scalar, LLVMTypeOf(instruction), "");
    if (opcode == LLVMFreeze) {
        forms.scalar = LLVMBuildFreeze(w->builder, forms.scalar, "");
        forms.step = LLVMBuildFreeze(w->builder, forms.step, "");
        forms.holds = LLVMBuildFreeze(w->builder, forms.holds, "");
    }
    return forms;
}

static struct forms widen_arithmetic(struct widener *w, LLVMValueRef instruction, const struct derivation *derivation)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef operands[] = {LLVMGetOperand(instruction, derivation->moving),
                               LLVMGetOperand(instruction, !derivation->moving)};
    struct forms a = linear_forms(w, operands[0]), b = linear_forms(w, operands[1]);
    LLVMValueRef holds = both(w, a.holds, b.holds);
    switch (derivation->rule) {
    case RULE_INVERT: return linear(LLVMBuildNot(builder, a.scalar, ""), LLVMBuildNeg(builder, a.step, ""), holds);
    case RULE_SCALE: {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        LLVMValueRef by =
            opcode == LLVMShl
                ? LLVMBuildAnd(builder, b.scalar, const_i64(LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) - 1), "")
                : b.scalar;
        a.scalar = LLVMBuildBinOp(builder, opcode, a.scalar, by, "");
        return linear(a.scalar, LLVMBuildBinOp(builder, opcode, a.step, by, ""), holds);
    }
    case RULE_ALL_LANES_ALIKE: {
        struct map values = {0};
        map_put(&values, operands[0], LLVMBuildTrunc(builder, a.scalar, LLVMTypeOf(instruction), ""));
        map_put(&values, operands[1], LLVMBuildTrunc(builder, b.scalar, LLVMTypeOf(instruction), ""));
        LLVMValueRef result = LLVMBuildFreeze(builder, copy_instruction(w, instruction, &values), "");
        return linear(extend(w, result, true), const_i64(0), holds);
    }
    default: {
        LLVMOpcode opcode = derivation->rule == RULE_ADD ? LLVMAdd : LLVMSub;
        a.scalar = LLVMBuildBinOp(builder, opcode, a.scalar, b.scalar, "");
        return linear(a.scalar, LLVMBuildBinOp(builder, opcode, a.step, b.step, ""), holds);
    }
    }
}

struct forms widen_linear(struct widener *w, LLVMValueRef instruction)
{
    struct derivation derivation = derive_shape(w->divergence, instruction);
    struct forms forms;
    switch (derivation.rule) {
    case RULE_CONVERT:
    case RULE_EXTEND: forms = widen_conversion(w, instruction, &derivation); break;
    case RULE_OFFSET: forms = widen_offset(w, instruction); break;
    case RULE_SELECT:
    case RULE_SELECT_ONE_SIDE: forms = widen_select(w, instruction, &derivation); break;
    case RULE_TEST: forms = widen_test(w, instruction); break;
    case RULE_SHIFT_RIGHT:
    case RULE_CLAMP:
    case RULE_SLOPE:
    case RULE_QUOTIENT:
    case RULE_REMAINDER:
    case RULE_HIGH_BITS:
    case RULE_LOW_BITS: forms = widen_guess(w, instruction, &derivation); break;
    default: forms = widen_arithmetic(w, instruction, &derivation); break;
    }
    /* An uncertain value also needs its vector. A cheap one waits for a use, which is often on a rare path. */
    bool is_cheap = derivation.rule <= RULE_OFFSET && !LLVMIsAFreezeInst(instruction);
    bool is_needed_now = shape(w, instruction).certainty != CERTAIN && !is_cheap;
    forms.vector = is_needed_now ? widen_operation(w, instruction) : NULL;
    return forms;
}
