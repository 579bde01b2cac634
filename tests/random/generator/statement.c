#include "statement.h"

#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "text.h"

#define WEIGHT_OF_SUMS_ALONE 40

const char *removable(const char *statement)
{
    return sealed_part(statement, "");
}

const char *unwrappable(const char *statement)
{
    return open_part(statement, "");
}

static const char *digest_scalar(const char *value, enum scalar scalar)
{
    /* Which NaN results from an operation is open. */
    if (is_real(scalar))
        value = text("(%s == %s ? as_%s(%s) : 1)", value, value, scalar == FLOAT ? "uint" : "ulong", value);
    if (scalar_size(scalar) > sizeof(uint32_t))
        return text("h = h * 31 + (uint)%s + (uint)(%s >> 32);\n", value, value);
    return text("h = h * 31 + (uint)%s;\n", value);
}

const char *digest(const char *value, struct type type)
{
    if (type.lanes == 1)
        return digest_scalar(value, type.scalar);
    const char *written = "";
    for (unsigned lane = 0; lane < type.lanes; lane++)
        if (below(type.lanes) < 3)
            append(&written, "%s", removable(digest_scalar(text("%s.s%x", value, lane), type.scalar)));
    return written;
}

static const char *digest_symbol(const struct scope *scope, const struct symbol *symbol)
{
    if (symbol->kind & (SYMBOL_VALUE | SYMBOL_INDEX))
        return digest(symbol->name, symbol->type);
    if (symbol->kind != SYMBOL_ARRAY || !symbol->writable || symbol->length > 64)
        return "";
    const char *counter = fresh_name(scope, "i");
    return text("for (int %s = 0; %s < %u; %s++) {\n%s}\n", counter, counter, symbol->length, counter,
                digest(element(symbol, counter), symbol->type));
}

const char *assignment_to(const struct scope *scope, const struct symbol *symbol)
{
    struct type type = symbol->type;
    const char *target = place(scope, symbol, symbol->varies);
    if (type.lanes > 1 && percent(40)) {
        type.lanes = between(1, type.lanes < 4 ? type.lanes : 4);
        if (type.lanes == 1 && percent(30))
            append(&target, "[%s]", index_below(scope, symbol->varies, symbol->type.lanes).text);
        else
            append(&target, "%s", swizzle(symbol->type.lanes, type.lanes, true));
    }
    const char *update = is_signed(type.scalar) ? "^=" : "+=";
    const char *value = random_value(scope, type, symbol->varies);
    return removable(text("%s %s %s;\n", target, percent(45) ? update : "=", value));
}

static const char *assignment(struct scope *scope)
{
    struct wanted wanted = {percent(55) ? SYMBOL_VALUE : SYMBOL_ARRAY, VARYING, .writable = true};
    const struct symbol *symbol = pick_symbol(scope, wanted);
    return symbol ? assignment_to(scope, symbol) : NULL;
}

static const char *record_assignment(struct scope *scope)
{
    const struct symbol *to = pick_symbol(scope, (struct wanted){SYMBOL_RECORD, .within = VARYING});
    const struct symbol *from = pick_symbol(scope, (struct wanted){SYMBOL_RECORD, .within = VARYING});
    return to != from && to->record == from->record ? removable(text("%s = %s;\n", to->name, from->name)) : NULL;
}

static const char *observation(struct scope *scope)
{
    if (percent(40))
        return removable(text("h = h * 31 + %u;\n", below(1000)));
    const struct symbol *symbol =
        pick_symbol(scope, (struct wanted){SYMBOL_VALUE | SYMBOL_ARRAY | SYMBOL_TILE, .within = VARYING});
    if (!symbol)
        return NULL;
    const char *name = fresh_name(scope, "v");
    const char *value = place(scope, symbol, VARYING);
    return removable(text("%s %s = %s;\n%s", type_name(symbol->type), name, value, digest(name, symbol->type)));
}

static const struct {
    statement_kind *generate;
    unsigned weight;
    bool nests;
} kinds[] = {
    {observation, 10, false},
    {assignment, 24, false},
    {record_assignment, 3, false},
    {value_declaration, 6, false},
    {index_declaration, 4, true},
    {array_declaration, 3, false},
    {table_declaration, 1, false},
    {record_declaration, 2, false},
    {pointer_declaration, 4, false},
    {byte_view_declaration, 1, false},
    {vector_store, 4, false},
    {bounds_checked_access, 4, false},
    {neighbouring_accesses, 5, false},
    {guarded_access, 4, true},
    {commutative_atomic, 3, false},
    {atomic_with_result, 2, false},
    {sum_by_exchange, 4, false},
    {misaligned_access, 2, false},
    {locked_update, 8, false},
    {if_statement, 14, true},
    {arms_with_one_target, 4, true},
    {switch_statement, 4, true},
    {jump_statement, 16, false},
    {goto_mesh, 3, true},
    {for_loop, 8, true},
    {lopsided_loop, 10, true},
    {while_loop, 6, true},
    {pointer_loop, 3, true},
    {switch_into_loop, 1, true},
    {summing_loop, 1, false},
    {sums_by_component, 4, false},
    {arms_with_one_value, 3, true},
    {running_extreme, 2, false},
    {rare_choice_in_loop, 3, false},
    {formula_of_small_integers, 4, false},
    {barrier_statement, 14, false},
    {tile_update, 14, true},
    {tile_reduction, 2, false},
    {tile_stages, 2, false},
    {collective, 3, false},
    {call_statement, 5, true},
};
_Static_assert(COUNT_OF(kinds) <= MAX_STATEMENT_KINDS, "each kind needs a weight");

void choose_statement_weights(struct generator *generator)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bool is_essential = kinds[i].generate == observation || kinds[i].generate == assignment;
        generator->statement_weights[i] = kinds[i].weight * (is_essential ? 1 : ONE_OF(unsigned, 0, 1, 1, 1, 3));
        if (kinds[i].generate == summing_loop && generator->has_lone_items)
            generator->statement_weights[i] = WEIGHT_OF_SUMS_ALONE;
    }
}

static const char *statement(struct scope *scope)
{
    struct generator *generator = scope->generator;
    generator->statements_left--;
    bool may_nest = scope->depth < MAX_DEPTH && generator->statements_left > 0;
    for (;;) {
        statement_kind *generate = observation;
        unsigned total = 0;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            unsigned weight = may_nest || !kinds[i].nests ? generator->statement_weights[i] : 0;
            total += weight;
            if (below(total) < weight)
                generate = kinds[i].generate;
        }
        const char *written = generate(scope);
        if (written)
            return written;
    }
}

static const char *digest_symbols_since(const struct scope *scope, const struct symbol *older)
{
    const char *written = "";
    for (const struct symbol *symbol = scope->symbols; symbol != older; symbol = symbol->next)
        if (percent(70))
            append(&written, "%s", removable(digest_symbol(scope, symbol)));
    return written;
}

static const char *sequence(struct scope *scope, unsigned count)
{
    const char *written = "";
    for (unsigned i = 0; i < count && (i == 0 || scope->generator->statements_left > 0); i++)
        append(&written, "%s", statement(scope));
    return written;
}

const char *statements(struct scope *scope, unsigned count)
{
    const struct symbol *older = scope->symbols;
    const char *written = sequence(scope, count);
    return text("%s%s", written, digest_symbols_since(scope, older));
}

const char *block(struct scope scope)
{
    return removable(statements(&scope, ONE_OF(unsigned, 1, 1, 2, 2, 3, 4)));
}

const char *function_body(struct scope *scope, unsigned count, const char *leave)
{
    const struct symbol *older = scope->symbols;
    const char *written = "";
    for (unsigned i = between(1, 3); i > 0; i--)
        append(&written, "%s", value_declaration(scope));

    /* From some point on no barrier follows, so work-items may return one by one. */
    unsigned together = scope->generator->uses_groups ? between(count / 2, count) : below(count);
    scope->returning = new_jump((struct jump){leave, "", .varies = scope->control});
    append(&written, "%s", sequence(scope, together));
    scope->control = VARYING;
    scope->returning = new_jump((struct jump){leave, "", .varies = VARYING});
    append(&written, "%s", sequence(scope, count - together));
    return text("%s%s%s", written, digest_symbols_since(scope, older), leave);
}
