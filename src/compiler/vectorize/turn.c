#include "compiler/vectorize/turn.h"

#include "compiler/analysis/access.h"

struct copier {
    const struct turns *turns;
    LLVMBuilderRef builder;
    struct map copies; /* of values and blocks */
};

/* One operand of one of a sum's operations. */
struct term {
    LLVMValueRef operation;
    unsigned operand;
    struct map so_far; /* from each value of the sum to what this term has given it */
};

unsigned arity_of(LLVMValueRef operation)
{
    return operand_count(operation) - (LLVMIsACallInst(operation) != NULL);
}

static LLVMValueRef copy_of(const struct copier *copier, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(&copier->copies, value);
    return copy ? copy : value;
}

static struct shape shape_of_carried(const struct carried *carried)
{
    if (carried->kind != CARRIED_COUNTER)
        return VARYING_SHAPE;
    struct shape shape = strided_shape(carried->step);
    shape.never_wraps = LLVMTypeOf(carried->phi) != LLVMInt32Type() || LLVMGetNSW(carried->next);
    return shape;
}

static bool is_carried(const struct turns *turns, LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) && LLVMGetInstructionParent(instruction) == turns->header;
}

static void find_inputs(const struct turns *turns, struct turn *turn)
{
    ARRAY(struct shape) shapes = {0};
    FOR_EACH (carried, turns->carried) {
        if (carried->kind != CARRIED_SUM) {
            PUSH(turn->inputs, carried->phi);
            PUSH(shapes, shape_of_carried(carried));
        }
    }
    struct map seen = {0};
    FOR_EACH (block, turns->blocks) {
        FOR_EACH_INSTRUCTION (instruction, *block) {
            for (unsigned i = 0; !is_carried(turns, instruction) && i < operand_count(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if ((LLVMIsAInstruction(operand) || LLVMIsAArgument(operand)) && !changes_in(turns, operand) &&
                    set_add(&seen, operand)) {
                    PUSH(turn->inputs, operand);
                    PUSH(shapes, UNIFORM_SHAPE);
                }
            }
        }
    }
    turn->shapes = shapes.items;
}

/* Adding +0 would turn a sum of -0 into +0. */
static LLVMValueRef neutral_value(const struct term *term)
{
    LLVMTypeRef type = LLVMTypeOf(term->operation);
    bool is_negative =
        LLVMGetInstructionOpcode(term->operation) == LLVMFAdd || (LLVMIsACallInst(term->operation) && !term->operand);
    return is_negative ? LLVMConstReal(type, -0.0) : LLVMConstNull(type);
}

/* `values` replaces the operands that it has; the others are the turn's copies. */
static LLVMValueRef copy_with(struct copier *copier, LLVMValueRef instruction, const struct map *values)
{
    bool is_phi = LLVMIsAPHINode(instruction);
    LLVMValueRef copy =
        is_phi ? LLVMBuildPhi(copier->builder, LLVMTypeOf(instruction), "") : LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i), value = map_get(values, operand);
        value = value ? value : copy_of(copier, operand);
        if (is_phi)
            LLVMAddIncoming(copy, &value,
                            (LLVMBasicBlockRef[]){map_get(&copier->copies, LLVMGetIncomingBlock(instruction, i))}, 1);
        else
            LLVMSetOperand(copy, i, value);
    }
    if (!is_phi)
        LLVMInsertIntoBuilder(copier->builder, copy);
    return copy;
}

static void follow_term(struct copier *copier, struct term *term, LLVMValueRef instruction)
{
    LLVMValueRef given = NULL;
    if (is_carried(copier->turns, instruction))
        given = neutral_value(term);
    else if (instruction == term->operation)
        given = copy_of(copier, LLVMGetOperand(instruction, term->operand));
    else if (LLVMIsAPHINode(instruction) || LLVMIsASelectInst(instruction))
        given = copy_with(copier, instruction, &term->so_far);
    else
        given = map_get(&term->so_far, LLVMGetOperand(instruction, running_operand(copier->turns, instruction)));
    map_put(&term->so_far, instruction, given);
}

typedef ARRAY(struct term) term_list;

static term_list terms_of(const struct turns *turns)
{
    term_list terms = {0};
    FOR_EACH (carried, turns->carried)
        FOR_EACH (operation, carried->operations)
            for (unsigned i = 0; carried->kind == CARRIED_SUM && i < arity_of(*operation); i++)
                if (i != running_operand(turns, *operation))
                    PUSH(terms, {*operation, i, {0}});
    return terms;
}

static void copy_block(struct copier *copier, LLVMBasicBlockRef block, term_list terms)
{
    const struct turns *turns = copier->turns;
    LLVMPositionBuilderAtEnd(copier->builder, map_get(&copier->copies, block));
    FOR_EACH_INSTRUCTION (instruction, block) {
        LLVMValueRef sum = map_get(&turns->sum_of, instruction);
        bool goes_back = LLVMIsATerminatorInst(instruction) && block == turns->latch;
        FOR_EACH (term, terms)
            if (sum == map_get(&turns->sum_of, term->operation))
                follow_term(copier, term, instruction);
        if (!sum && !goes_back && !is_carried(turns, instruction) && !is_hint(instruction))
            map_put(&copier->copies, instruction, copy_with(copier, instruction, &(struct map){0}));
    }
}

static LLVMValueRef declare_turn(LLVMModuleRef module, value_list inputs, term_list terms)
{
    LLVMTypeRef *parameters = NEW(LLVMTypeRef, inputs.count), *results = NEW(LLVMTypeRef, terms.count);
    for (unsigned i = 0; i < inputs.count; i++)
        parameters[i] = LLVMTypeOf(inputs.items[i]);
    for (unsigned i = 0; i < terms.count; i++)
        results[i] = LLVMTypeOf(terms.items[i].operation);
    LLVMTypeRef result = terms.count ? LLVMStructType(results, terms.count, false) : LLVMVoidType();
    return LLVMAddFunction(module, "clarion.turn", LLVMFunctionType(result, parameters, inputs.count, false));
}

static void return_terms(const struct copier *copier, term_list terms)
{
    LLVMValueRef *results = NEW(LLVMValueRef, terms.count);
    for (unsigned i = 0; i < terms.count; i++) {
        LLVMValueRef sum = map_get(&copier->turns->sum_of, terms.items[i].operation);
        results[i] = map_get(&terms.items[i].so_far, incoming_from(sum, copier->turns->latch));
    }
    if (terms.count)
        LLVMBuildAggregateRet(copier->builder, results, terms.count);
    else
        LLVMBuildRetVoid(copier->builder);
}

struct turn copy_turn(const struct turns *turns)
{
    struct turn turn = {0};
    find_inputs(turns, &turn);
    term_list terms = terms_of(turns);
    turn.function = declare_turn(module_of(turns->carried.items[0].phi), turn.inputs, terms);
    struct copier copier = {turns, LLVMCreateBuilder(), {0}};
    for (unsigned i = 0; i < turn.inputs.count; i++)
        map_put(&copier.copies, turn.inputs.items[i], LLVMGetParam(turn.function, i));
    /* A block and its value have one address. */
    FOR_EACH (block, turns->blocks)
        map_put(&copier.copies, *block, LLVMAppendBasicBlock(turn.function, ""));
    FOR_EACH (block, turns->blocks)
        copy_block(&copier, *block, terms);
    return_terms(&copier, terms);
    LLVMDisposeBuilder(copier.builder);
    return turn;
}
