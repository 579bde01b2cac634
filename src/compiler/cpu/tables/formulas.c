#include "compiler/cpu/tables/formulas.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/turns.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/support/internals.h"
#include "util/numbers.h"

enum { MOST_DEPTH = 400, MOST_CASES = 6, BYTE_VALUES = 256 };

static bool is_narrow_integer(LLVMValueRef value, unsigned most_bits)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= most_bits;
}

/* A phi needs no guards for its last value, so one edge may lack them. */
static case_list cases_of_phi(const struct cfg *cfg, LLVMValueRef phi)
{
    const struct block *join = block_holding(cfg, phi);
    case_list cases = {0};
    LLVMValueRef otherwise = NULL;
    if (is_header(join) || join->predecessors.count < 2 || join->predecessors.count > MOST_CASES)
        return cases;
    FOR_EACH (from, join->predecessors) {
        struct guarded_value own = {.value = incoming_from(phi, (*from)->ref)};
        if (find_guards_of_edge(cfg, join->parent, *from, join, &own.guards))
            PUSH(cases, own);
        else if (!otherwise && (*from)->loop == join->loop)
            otherwise = own.value;
        else
            return (case_list){0};
    }
    if (otherwise)
        PUSH(cases, {.value = otherwise});
    else if (cases.count)
        cases.items[cases.count - 1].guards.count = 0;
    return cases;
}

case_list cases_of(const struct cfg *cfg, LLVMValueRef instruction)
{
    if (LLVMIsAPHINode(instruction))
        return cases_of_phi(cfg, instruction);
    const struct block *block = block_holding(cfg, instruction);
    struct guarded_value own = {.value = instruction};
    case_list cases = {0};
    if (is_rare_call(instruction) && block->parent && find_guards(cfg, block->parent, block, &own.guards))
        PUSH(cases, own);
    return cases;
}

value_list inputs_of(const struct cfg *cfg, LLVMValueRef instruction)
{
    value_list inputs = {0};
    case_list cases = cases_of(cfg, instruction);
    if (!cases.count && (LLVMIsAPHINode(instruction) || is_rare_call(instruction)))
        return inputs;
    for (unsigned i = 0; i < operand_count(instruction); i++)
        PUSH(inputs, LLVMGetOperand(instruction, i));
    FOR_EACH (each, cases)
        FOR_EACH (guard, each->guards)
            PUSH(inputs, LLVMGetCondition(guard->branch));
    return inputs;
}

static bool is_fixed_by_launch(const struct item *item, LLVMValueRef parameter)
{
    for (unsigned i = 0; i < 3; i++)
        if (parameter == LLVMGetParam(item->function, ITEM_GLOBAL_SIZE + i))
            return true;
    unsigned number = argument_number(item, parameter);
    return number < item->kernel->metadata.argument_count && item->kernel->arguments[number].kind == ARGUMENT_VALUE;
}

/* The only pointers that have a formula lead to fields of an argument, which can always be read. */
static bool is_harmless(LLVMValueRef instruction)
{
    if (LLVMIsAGetElementPtrInst(instruction))
        return !offset_of(instruction).terms.count && LLVMIsAArgument(origin_of(instruction));
    if (is_plain_load(instruction))
        return LLVMIsAArgument(origin_of(address_of(instruction)));
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMPointerTypeKind || LLVMIsAPtrToIntInst(instruction))
        return false;
    if (is_integer_division(instruction)) {
        LLVMValueRef divisor = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
        return divisor && is_narrow_integer(divisor, 64) && LLVMConstIntGetSExtValue(divisor) > 0;
    }
    return can_run_anywhere(instruction) || is_rare_call(instruction) || LLVMIsAPHINode(instruction) ||
           LLVMIsAFreezeInst(instruction) || LLVMIsAExtractElementInst(instruction) ||
           LLVMIsAInsertElementInst(instruction) || LLVMIsAShuffleVectorInst(instruction);
}

static struct key key_of_counter(const struct cfg *cfg, const struct loop *loop, LLVMValueRef phi)
{
    LLVMValueRef advance = advance_of(cfg, loop, phi);
    LLVMValueRef step = advance ? LLVMIsAConstantInt(LLVMGetOperand(advance, 1)) : NULL;
    LLVMValueRef first = step ? LLVMIsAConstantInt(incoming_from(phi, loop->header->dominator->ref)) : NULL;
    if (!first || is_narrow_integer(phi, 31) || LLVMIsNull(step) ||
        (uint64_t)LLVMConstIntGetSExtValue(step) + INT16_MAX > UINT16_MAX)
        return (struct key){0};
    return (struct key){phi, LLVMConstIntGetSExtValue(first), LLVMConstIntGetSExtValue(step),
                        exact_turns_up_to(loop, MOST_TABLE_ENTRIES), false};
}

/* Its count is 0 if the value is none. */
static struct key key_of(const struct formulas *formulas, LLVMValueRef value)
{
    if (!is_narrow_integer(value, 64) || is_narrow_integer(value, 7))
        return (struct key){0};
    const struct block *block = LLVMIsAPHINode(value) ? block_holding(formulas->cfg, value) : NULL;
    struct key key = block && is_header(block) ? key_of_counter(formulas->cfg, block->loop, value) : (struct key){0};
    if (key.count || !is_narrow_integer(value, 32))
        return key;
    uint32_t bits = possible_bits(value, LLVMGetGlobalParent(formulas->item->function));
    bits &= is_narrow_integer(value, 8) ? BYTE_VALUES - 1 : UINT32_MAX;
    return (struct key){value, 0, 1, bits < MOST_TABLE_ENTRIES ? bits + 1 : 0, !LLVMIsAArgument(value)};
}

static bool add_key(struct formula *formula, struct key key)
{
    for (unsigned i = 0; i < formula->key_count; i++)
        if (formula->keys[i].value == key.value)
            return true;
    formula->entries *= key.count;
    if (!key.count || formula->key_count == MOST_KEYS || formula->entries > MOST_TABLE_ENTRIES)
        return false;
    formula->keys[formula->key_count++] = key;
    return true;
}

/* A key from one arm of a branch is not there after the branch. */
static bool is_available(const struct cfg *cfg, struct key key, LLVMValueRef instruction)
{
    return !LLVMIsAInstruction(key.value) || dominates(block_holding(cfg, key.value), block_holding(cfg, instruction));
}

static bool combine_inputs(const struct formulas *formulas, LLVMValueRef instruction, struct formula *formula)
{
    value_list inputs = is_harmless(instruction) ? inputs_of(formulas->cfg, instruction) : (value_list){0};
    FOR_EACH (input, inputs) {
        const struct formula *own = formula_of(formulas, *input);
        if (!own || own->depth == MOST_DEPTH)
            return false;
        formula->depth = (unsigned)max_size(formula->depth, own->depth + 1);
        for (unsigned i = 0; i < own->key_count; i++)
            if (!is_available(formulas->cfg, own->keys[i], instruction) || !add_key(formula, own->keys[i]))
                return false;
    }
    return inputs.count;
}

static void add_formula(struct formulas *formulas, LLVMValueRef value)
{
    struct formula formula = {.entries = 1};
    if (LLVMIsAArgument(value) ? !is_fixed_by_launch(formulas->item, value)
                               : !combine_inputs(formulas, value, &formula)) {
        formula = (struct formula){.entries = 1};
        if (!add_key(&formula, key_of(formulas, value)))
            return;
    }
    struct formula *kept = NEW(struct formula, 1);
    *kept = formula;
    map_put(&formulas->known, value, kept);
}

struct formulas find_formulas(const struct item *item)
{
    struct formulas formulas = {item, build_cfg(item->function), {0}};
    for (unsigned i = 0; i < item->parameter_count; i++)
        add_formula(&formulas, LLVMGetParam(item->function, i));
    FOR_EACH (block, formulas.cfg->order)
        if ((*block)->ref)
            FOR_EACH_INSTRUCTION (instruction, (*block)->ref)
                add_formula(&formulas, instruction);
    return formulas;
}

const struct formula *formula_of(const struct formulas *formulas, LLVMValueRef value)
{
    static const struct formula of_constant = {.entries = 1};
    return LLVMIsConstant(value) ? &of_constant : map_get(&formulas->known, value);
}

bool is_key(const struct formula *formula, LLVMValueRef value)
{
    return formula->key_count && formula->keys[0].value == value;
}
