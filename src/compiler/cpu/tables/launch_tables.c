#include "compiler/cpu/tables/launch_tables.h"

#include "abi/cpu_level.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"
#include "compiler/cpu/tables/fill.h"

enum { MOST_TABLE_BYTES = 20 << 10, MOST_COLUMNS = 48 }; /* The first cache must hold the data too. */

/* In operations on reals: the least that a table must save, by how a packet reads it. */
enum { DIVISION_COST = 5, LEAST_FOR_ONE_ENTRY = 6, LEAST_FOR_NEIGHBOURS = 8, LEAST_FOR_GATHER = 30 };

struct choice {
    struct formulas formulas;
    unsigned lanes;
    const struct divergence *divergence; /* once it is needed */
    struct map considered;
    table_list tables;
    unsigned columns;
    uint32_t start, end;
};

static bool is_computed(const struct formulas *formulas, LLVMValueRef value)
{
    const struct formula *formula = LLVMIsAInstruction(value) ? formula_of(formulas, value) : NULL;
    return formula && formula->key_count && !is_key(formula, value);
}

/* What fewer keys decide is computed less often, or has a table of its own. Integers count for nothing, since a table
 * would hide the pattern of an address. */
static unsigned cost_of(const struct formulas *formulas, LLVMValueRef value, unsigned key_count, struct map *seen)
{
    if (!is_computed(formulas, value) || formula_of(formulas, value)->key_count < key_count || !set_add(seen, value) ||
        is_rare_side(block_holding(formulas->cfg, value)))
        return 0;
    bool divides = LLVMGetInstructionOpcode(value) == LLVMFDiv || calls(value, "llvm.sqrt.");
    unsigned cost = divides ? DIVISION_COST : is_real_type(element_type(LLVMTypeOf(value))) && !LLVMIsAPHINode(value);
    value_list inputs = inputs_of(formulas->cfg, value);
    FOR_EACH (input, inputs)
        cost += cost_of(formulas, *input, key_count, seen);
    return cost;
}

/* Moves the key along which lanes differ to the front. Returns the least cost that repays a look-up. */
static unsigned order_keys(struct choice *choice, struct formula *formula)
{
    if (!choice->divergence)
        choice->divergence = analyse_along(choice->formulas.item, 0, choice->lanes, false);
    unsigned least_cost = LEAST_FOR_ONE_ENTRY;
    for (unsigned i = 0; i < formula->key_count; i++) {
        struct key key = formula->keys[i];
        struct shape shape = shape_of(choice->divergence, key.value);
        if (is_uniform(shape))
            continue;
        least_cost =
            has_stride(shape, 1) && least_cost == LEAST_FOR_ONE_ENTRY ? LEAST_FOR_NEIGHBOURS : LEAST_FOR_GATHER;
        formula->keys[i] = formula->keys[0];
        formula->keys[0] = key;
    }
    return least_cost;
}

static struct launch_table *table_with_keys(struct choice *choice, const struct formula *formula)
{
    FOR_EACH (table, choice->tables) {
        unsigned matches = 0;
        for (unsigned i = 0; i < formula->key_count; i++)
            for (unsigned j = 0; j < table->formula.key_count; j++)
                matches += formula->keys[i].value == table->formula.keys[j].value;
        if (matches == formula->key_count && matches == table->formula.key_count)
            return table;
    }
    PUSH(choice->tables, {.formula = *formula});
    return &choice->tables.items[choice->tables.count - 1];
}

static bool add_column(struct choice *choice, LLVMValueRef value)
{
    struct formula formula = *formula_of(&choice->formulas, value);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind ||
        is_rare_side(block_holding(choice->formulas.cfg, value)))
        return false;
    unsigned cost = cost_of(&choice->formulas, value, formula.key_count, &(struct map){0});
    uint64_t bytes = align_up(formula.entries * size_of(module_of(value), entry_type_of(value)), CACHE_LINE_BYTES);
    if (cost < LEAST_FOR_ONE_ENTRY || choice->end - choice->start + bytes > MOST_TABLE_BYTES ||
        cost < order_keys(choice, &formula))
        return false;
    struct launch_table *table = table_with_keys(choice, &formula);
    PUSH(table->columns, {value, choice->end});
    choice->end += (uint32_t)bytes;
    choice->columns++;
    return true;
}

static void consider(struct choice *choice, LLVMValueRef value)
{
    if (!is_computed(&choice->formulas, value) || choice->columns == MOST_COLUMNS ||
        !set_add(&choice->considered, value) || add_column(choice, value))
        return;
    value_list inputs = inputs_of(choice->formulas.cfg, value);
    FOR_EACH (input, inputs)
        consider(choice, *input);
}

/* Whether what the instruction takes from formulas must still be there once they have their tables. The tests within a
 * formula go with it. */
static bool needs_operands(const struct formulas *formulas, const struct block *block, LLVMValueRef instruction)
{
    const struct formula *formula = formula_of(formulas, instruction);
    if (formula)
        return is_key(formula, instruction);
    return !is_rare_side(block) && !(LLVMIsATerminatorInst(instruction) && has_rare_side(block));
}

/* The deepest loops come first, while there is room. */
static void choose_columns(struct choice *choice)
{
    const struct cfg *cfg = choice->formulas.cfg;
    unsigned deepest = 0;
    FOR_EACH (block, cfg->order)
        deepest = (*block)->loop && (*block)->loop->depth > deepest ? (*block)->loop->depth : deepest;
    for (unsigned depth = deepest + 1; depth--;) {
        FOR_EACH (block, cfg->order) {
            if (!(*block)->ref || ((*block)->loop ? (*block)->loop->depth : 0) != depth)
                continue;
            FOR_EACH_INSTRUCTION (instruction, (*block)->ref)
                for (unsigned i = 0;
                     needs_operands(&choice->formulas, *block, instruction) && i < operand_count(instruction); i++)
                    consider(choice, LLVMGetOperand(instruction, i));
        }
    }
}

static LLVMValueRef build_entry_number(LLVMBuilderRef builder, const struct formula *formula)
{
    LLVMValueRef number = const_i32(0);
    for (unsigned i = formula->key_count; i--;) {
        struct key key = formula->keys[i];
        LLVMValueRef place = LLVMBuildIntCast2(builder, key.value, LLVMInt32Type(), false, "");
        if (key.may_be_poison)
            place = LLVMBuildAnd(builder, LLVMBuildFreeze(builder, place, ""), const_i32(key.count - 1), "");
        place = LLVMBuildSub(builder, place, const_i32((uint32_t)key.first), "");
        place = LLVMBuildExactSDiv(builder, place, const_i32((uint32_t)key.step), "");
        number = LLVMBuildNSWAdd(builder, LLVMBuildNSWMul(builder, number, const_i32(key.count), ""), place, "");
    }
    return number;
}

static void look_up(const struct item *item, const struct formula *formula, struct column column,
                    LLVMBuilderRef builder)
{
    position_after(builder, column.value);
    LLVMTypeRef type = entry_type_of(column.value);
    LLVMValueRef number = build_entry_number(builder, formula);
    LLVMValueRef start =
        build_byte_offset(builder, LLVMGetParam(item->function, ITEM_ARGUMENTS), const_i64(column.start));
    LLVMValueRef entry = LLVMBuildLoad2(builder, type, LLVMBuildGEP2(builder, type, start, &number, 1, ""), "");
    set_metadata(entry, "invariant.load", LLVMMDNode(NULL, 0));
    LLVMReplaceAllUsesWith(column.value, LLVMBuildTruncOrBitCast(builder, entry, LLVMTypeOf(column.value), ""));
}

struct launch_tables tabulate_formulas(const struct item *item, unsigned lanes)
{
    uint32_t start = (uint32_t)align_up(item->kernel->metadata.argument_block_size, CACHE_LINE_BYTES);
    struct choice choice = {find_formulas(item), lanes, .start = start, .end = start};
    choose_columns(&choice);
    if (!choice.columns)
        return (struct launch_tables){0};
    /* A packet at a row's end may load for lanes that it does not have. */
    struct launch_tables tables = {build_table_filler(&choice.formulas, choice.tables),
                                   choice.end + MAX_PACKET_WIDTH * (uint32_t)sizeof(double)};
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH (table, choice.tables)
        FOR_EACH (column, table->columns)
            look_up(item, &table->formula, *column, builder);
    LLVMDisposeBuilder(builder);
    return tables;
}
