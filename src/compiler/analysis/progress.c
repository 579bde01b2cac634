#include "compiler/analysis/progress.h"

#include "compiler/analysis/access.h"

enum { MAX_DEPTH = 8 };

enum truth { NO, YES, EITHER };

/* What the loop's conditions are once an atomic operation has had its way, or while it has not. */
struct outcome {
    const struct exit_causes *causes;
    LLVMValueRef atomic;
    bool succeeds;
};

static bool is_same_within(LLVMValueRef a, LLVMValueRef b, unsigned depth)
{
    if (a == b)
        return true;
    bool is_plain = LLVMIsAGetElementPtrInst(a) || LLVMIsACastInst(a) || LLVMIsABinaryOperator(a) ||
                    LLVMIsAICmpInst(a) || (LLVMIsALoadInst(a) && !has_side_effects(a));
    if (!is_plain || depth == MAX_DEPTH || LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b) ||
        LLVMTypeOf(a) != LLVMTypeOf(b) || operand_count(a) != operand_count(b) ||
        (LLVMIsAGetElementPtrInst(a) && LLVMGetGEPSourceElementType(a) != LLVMGetGEPSourceElementType(b)) ||
        (LLVMIsAICmpInst(a) && LLVMGetICmpPredicate(a) != LLVMGetICmpPredicate(b)))
        return false;
    for (unsigned i = 0; i < operand_count(a); i++)
        if (!is_same_within(LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth + 1))
            return false;
    return true;
}

bool is_same_expression(LLVMValueRef a, LLVMValueRef b)
{
    return is_same_within(a, b, 0);
}

static bool is_result(LLVMValueRef value, LLVMValueRef exchange, unsigned part)
{
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == exchange && *LLVMGetIndices(value) == part;
}

static enum truth evaluate(struct outcome outcome, LLVMValueRef condition, unsigned depth);

/* Looks through what leaves the bits as they are. After a success, an exchange has returned what it expected. */
static LLVMValueRef resolve(struct outcome outcome, LLVMValueRef value, unsigned depth)
{
    for (; depth < MAX_DEPTH; depth++) {
        enum truth choice = LLVMIsASelectInst(value) ? evaluate(outcome, LLVMGetOperand(value, 0), depth + 1) : EITHER;
        if (choice != EITHER)
            value = LLVMGetOperand(value, choice == YES ? 1 : 2);
        else if (LLVMIsABitCastInst(value) || LLVMIsAFreezeInst(value))
            value = LLVMGetOperand(value, 0);
        else if (outcome.succeeds && is_result(value, outcome.atomic, 0))
            value = LLVMGetOperand(outcome.atomic, 1);
        else
            break;
    }
    return value;
}

static bool is_positive(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) > 0;
}

static bool rises(struct outcome outcome, LLVMValueRef value)
{
    for (unsigned depth = 0; depth < MAX_DEPTH && value != outcome.atomic; depth++) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
        bool keeps_order = opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMShl;
        if (is_loop_variable(outcome.causes, value))
            value = value_in_next_turn(outcome.causes, value);
        else if (opcode == LLVMZExt || opcode == LLVMSExt || (keeps_order && is_positive(LLVMGetOperand(value, 1))))
            value = LLVMGetOperand(value, 0);
    }
    return value == outcome.atomic && LLVMIsAAtomicRMWInst(value);
}

static enum truth compare_with_bound(struct outcome outcome, LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_less =
        predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT || predicate == LLVMIntSLE;
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef bound = LLVMGetOperand(comparison, !side);
        bound = LLVMIsACastInst(bound) ? LLVMGetOperand(bound, 0) : bound;
        if (rises(outcome, LLVMGetOperand(comparison, side)) && !is_in_loop(outcome.causes, bound))
            return is_less == (side == 1);
    }
    return EITHER;
}

static enum truth compare(struct outcome outcome, LLVMValueRef comparison, unsigned depth)
{
    LLVMIntPredicate integer = LLVMGetICmpPredicate(comparison);
    LLVMRealPredicate real = LLVMGetFCmpPredicate(comparison);
    bool is_equality = integer == LLVMIntEQ || real == LLVMRealOEQ || real == LLVMRealUEQ;
    if (!is_equality && integer != LLVMIntNE && real != LLVMRealONE && real != LLVMRealUNE)
        return LLVMIsAICmpInst(comparison) ? compare_with_bound(outcome, comparison) : EITHER;
    LLVMValueRef a = resolve(outcome, LLVMGetOperand(comparison, 0), depth),
                 b = resolve(outcome, LLVMGetOperand(comparison, 1), depth);
    if (a == b || (LLVMIsAConstantInt(a) && LLVMIsAConstantInt(b)))
        return (a == b) == is_equality;
    return EITHER;
}

static enum truth choose(enum truth condition, enum truth if_true, enum truth if_false)
{
    if (condition == EITHER)
        return if_true == if_false ? if_true : EITHER;
    return condition == YES ? if_true : if_false;
}

static enum truth evaluate(struct outcome outcome, LLVMValueRef condition, unsigned depth)
{
    if (LLVMIsAConstantInt(condition))
        return !LLVMIsNull(condition);
    if (is_result(condition, outcome.atomic, 1))
        return outcome.succeeds;
    if (depth++ >= MAX_DEPTH || !is_in_loop(outcome.causes, condition))
        return EITHER;
    if (is_loop_variable(outcome.causes, condition))
        return evaluate(outcome, value_in_next_turn(outcome.causes, condition), depth);
    if (LLVMIsACmpInst(condition))
        return compare(outcome, condition, depth);
    if (!is_bitwise_logic(condition) && !LLVMIsASelectInst(condition))
        return EITHER;
    enum truth a = evaluate(outcome, LLVMGetOperand(condition, 0), depth),
               b = evaluate(outcome, LLVMGetOperand(condition, 1), depth);
    switch (LLVMGetInstructionOpcode(condition)) {
    case LLVMAnd: return choose(a, b, NO);
    case LLVMOr: return choose(a, YES, b);
    case LLVMXor: return choose(a, choose(b, NO, YES), b);
    default: return choose(a, b, evaluate(outcome, LLVMGetOperand(condition, 2), depth));
    }
}

static bool expects_latest_value(const struct exit_causes *causes, LLVMValueRef exchange)
{
    struct outcome failure = {causes, exchange, false};
    LLVMValueRef expected = resolve(failure, LLVMGetOperand(exchange, 1), 0);
    if (is_loop_variable(causes, expected))
        expected = resolve(failure, value_in_next_turn(causes, expected), 0);
    bool only_reads =
        LLVMIsALoadInst(expected) || (LLVMIsAAtomicRMWInst(expected) && LLVMIsNull(LLVMGetOperand(expected, 1)));
    return is_result(expected, exchange, 0) || (only_reads && is_in_loop(causes, expected) &&
                                                is_same_expression(address_of(expected), address_of(exchange)));
}

static bool only_counts_up(const struct item *item, const struct exit_causes *causes, LLVMValueRef update)
{
    unsigned writes = 0;
    FOR_EACH (entry, causes->writes)
        if (may_overlap(entry->object, object_of(item, update)))
            FOR_EACH (write, entry->writes)
                writes += is_atomic(*write) || entry->object.origin;
    return LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpAdd && is_positive(LLVMGetOperand(update, 1)) &&
           writes <= 1;
}

static bool is_bound_to_succeed(const struct item *item, const struct exit_causes *causes, LLVMValueRef atomic)
{
    bool is_in_every_turn = false;
    FOR_EACH (block, causes->every_turn)
        is_in_every_turn |= (*block)->ref == LLVMGetInstructionParent(atomic);
    if (!is_in_every_turn || !is_atomic(atomic) || changes_with_turns(causes, address_of(atomic)))
        return false;
    return LLVMIsAAtomicCmpXchgInst(atomic) ? expects_latest_value(causes, atomic)
                                            : LLVMIsAAtomicRMWInst(atomic) && only_counts_up(item, causes, atomic);
}

bool ends_by_itself(const struct item *item, const struct exit_causes *causes)
{
    FOR_EACH (read, causes->reads) {
        if (!is_bound_to_succeed(item, causes, *read))
            continue;
        FOR_EACH (block, causes->every_turn) {
            if ((*block)->successors.count != 2)
                continue;
            LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator((*block)->ref));
            enum truth taken = evaluate((struct outcome){causes, *read, true}, condition, 0);
            if (taken != EITHER && !loop_contains(causes->loop, (*block)->successors.items[taken == NO]))
                return true;
        }
    }
    return false;
}

/* LLVM makes this of a step that is taken only under a condition. */
static bool adds_a_condition(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    for (unsigned i = 0; (opcode == LLVMAdd || opcode == LLVMSub) && i < 2; i++) {
        LLVMValueRef step = LLVMGetOperand(value, i);
        if (LLVMIsACastInst(step) && LLVMTypeOf(LLVMGetOperand(step, 0)) == LLVMInt1Type())
            return true;
    }
    return false;
}

static bool can_be(LLVMValueRef value, LLVMValueRef wanted, struct map *seen)
{
    bool is_it = value == wanted;
    if ((LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || adds_a_condition(value)) && set_add(seen, value))
        for (unsigned i = 0; !is_it && i < operand_count(value); i++)
            is_it = can_be(LLVMGetOperand(value, i), wanted, seen);
    return is_it;
}

/* Of two variables that each move only sometimes, as in a binary search, one is taken to move in every turn. */
bool can_stand_still(const struct exit_causes *causes)
{
    unsigned moving = 0;
    FOR_EACH (variable, causes->variables) {
        LLVMValueRef next = value_in_next_turn(causes, *variable);
        if (changes_with_turns(causes, next) && (moving++ || !can_be(next, *variable, &(struct map){0})))
            return false;
    }
    return !causes->reads_own_writes;
}
