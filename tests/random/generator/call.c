/* Functions. Each is written to suit its first caller, and may then be called from any place that has arguments for it.
 */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

#define MAX_HELPER_PARAMETERS 5
#define POINTABLE_KINDS (SYMBOL_VALUE | SYMBOL_ARRAY | SYMBOL_RECORD | SYMBOL_TILE | SYMBOL_COUNTERS)

struct helper_parameter {
    struct symbol symbol;
    bool is_pointer;
};

struct helper {
    const char *name;
    struct symbol result; /* a value or a record */
    struct helper_parameter parameters[MAX_HELPER_PARAMETERS];
    unsigned parameter_count;
    unsigned control, repeats; /* the most that its callers may have */
    const struct helper *next;
};

static const char *declared_type(const struct symbol *symbol)
{
    return symbol->record ? symbol->record->name : type_name(symbol->type);
}

static void add_variable(struct scope *scope, struct symbol variable)
{
    if (variable.record)
        add_record(scope, variable.name, variable.record, SPACE_PRIVATE);
    else
        add_symbol(scope, variable);
}

static struct symbol value_or_record(struct scope *scope, unsigned varies)
{
    if (percent(20))
        return (struct symbol){SYMBOL_RECORD, fresh_name(scope, "r"), .record = program_record(scope)};
    return (struct symbol){SYMBOL_VALUE, fresh_name(scope, "v"), palette_type(scope), varies, .writable = true};
}

static struct helper_parameter choose_parameter(struct scope *caller, unsigned *pointable_kinds)
{
    const struct symbol *target =
        pick_symbol(caller, (struct wanted){*pointable_kinds, VARYING, .accepts = can_point_to});
    if (target && percent(55)) {
        /* With two names for one tile, it could be read while it is written. */
        if (target->kind == SYMBOL_TILE)
            *pointable_kinds &= ~(unsigned)SYMBOL_TILE;
        return (struct helper_parameter){pointer_to(caller, target), true};
    }
    unsigned varies = random_variation(VARYING);
    if (percent(70))
        return (struct helper_parameter){value_or_record(caller, varies), false};
    struct symbol index = {SYMBOL_INDEX, fresh_name(caller, "i"), SCALAR_TYPE(INT), varies,
                           .high = ONE_OF(int, 3, 40, 900)};
    return (struct helper_parameter){index, false};
}

static const char *declare_parameters(struct scope *inner, const struct helper *helper)
{
    const char *written = "";
    for (unsigned i = 0; i < helper->parameter_count; i++) {
        const struct symbol *symbol = &helper->parameters[i].symbol;
        bool is_pointer = helper->parameters[i].is_pointer;
        append(&written, "%s%s%s", i ? ", " : "",
               is_pointer ? pointer_type(symbol) : text("%s ", declared_type(symbol)), symbol->name);
        if (is_pointer)
            add_pointer(inner, *symbol);
        else
            add_variable(inner, *symbol);
    }
    return written;
}

static void define_helper(const struct scope *caller, const struct helper *helper)
{
    struct scope inner = {caller->generator, .control = helper->control, .depth = caller->depth + 1,
                          .repeats = helper->repeats};
    const char *parameters = declare_parameters(&inner, helper);
    const struct symbol *result = &helper->result;
    const struct record *record = result->record;
    const char *start = text("uint h = %u;\n", below(100));
    append(&start, "%s %s = %s;\n", declared_type(result), result->name,
           record ? record_initialiser(&inner, record) : random_value(&inner, result->type, VARYING));
    add_variable(&inner, *result);
    add_symbol(&inner, (struct symbol){SYMBOL_VALUE, "h", SCALAR_TYPE(UINT), .varies = VARYING});

    const char *mix = record ? text("%s.%s ^= h", result->name, record->fields[0].name)
                             : text("%s %s %s", result->name, is_real(result->type.scalar) ? "+=" : "^=",
                                    convert("(h % 251)", SCALAR_TYPE(UINT), result->type));
    const char *body = function_body(&inner, between(1, 5), text("%s;\nreturn %s;\n", mix, result->name));
    const char *attribute =
        ONE_OF(const char *, "", "static ", "__attribute__((noinline)) ", "__attribute__((noinline)) static ");
    append(&caller->generator->program_scope, "%s",
           removable(text("%s%s %s(%s)\n{\n%s%s}\n\n", attribute, declared_type(result), helper->name, parameters,
                          start, body)));
}

static const struct helper *new_helper(struct scope *caller)
{
    struct helper *helper = pool_allocate(sizeof *helper);
    helper->name = fresh_global_name(caller, "helper");
    helper->result = value_or_record(caller, VARYING);
    helper->control = nested_scope(caller).control;
    helper->repeats = caller->repeats < 8 ? 8 : caller->repeats;
    helper->parameter_count = between(1, MAX_HELPER_PARAMETERS);
    unsigned pointable_kinds = POINTABLE_KINDS;
    for (unsigned i = 0; i < helper->parameter_count; i++)
        helper->parameters[i] = choose_parameter(caller, &pointable_kinds);
    define_helper(caller, helper);
    helper->next = caller->generator->helpers;
    caller->generator->helpers = helper;
    return helper;
}

static const char *argument(const struct scope *scope, const struct helper_parameter *parameter)
{
    const struct symbol *symbol = &parameter->symbol;
    if (parameter->is_pointer) {
        const struct symbol *target =
            pick_symbol(scope, (struct wanted){symbol->kind, VARYING, .accepts = suits_pointer, .context = symbol});
        return target ? address_in(scope, target, symbol) : NULL;
    }
    if (symbol->kind == SYMBOL_INDEX)
        return sealed_part(index_below(scope, symbol->varies, (unsigned)symbol->high + 1).text, "0");
    if (symbol->kind == SYMBOL_VALUE)
        return random_value(scope, symbol->type, symbol->varies);
    const struct symbol *record = pick_symbol(scope, (struct wanted){SYMBOL_RECORD, .within = VARYING});
    if (record && record->record == symbol->record)
        return record->name;
    return text("(%s)%s", symbol->record->name, record_initialiser(scope, symbol->record));
}

/* The result goes to a new variable, so that nothing else in the statement can see the function's side effects. */
static const char *call(struct scope *scope, const struct helper *helper)
{
    if (!is_within(scope->control, helper->control) || scope->repeats > 2 * helper->repeats)
        return NULL;
    const char *arguments = "";
    for (unsigned i = 0; i < helper->parameter_count; i++) {
        const char *next = argument(scope, &helper->parameters[i]);
        if (!next)
            return NULL;
        append(&arguments, "%s%s", i ? ", " : "", next);
    }
    struct symbol result = helper->result;
    result.name = fresh_name(scope, result.record ? "r" : "v");
    add_variable(scope, result);
    return removable(text("%s %s = %s(%s);\n", declared_type(&result), result.name, helper->name, arguments));
}

const char *call_statement(struct scope *scope)
{
    for (const struct helper *helper = scope->generator->helpers; helper; helper = helper->next) {
        const char *written = percent(50) ? call(scope, helper) : NULL;
        if (written)
            return written;
    }
    return call(scope, new_helper(scope));
}
