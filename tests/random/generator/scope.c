#include "scope.h"

#include <inttypes.h>

#include "chance.h"
#include "text.h"

bool is_within(unsigned varies, unsigned limit)
{
    return (varies & ~limit) == 0;
}

unsigned random_variation(unsigned limit)
{
    return limit & ONE_OF(unsigned, UNIFORM, UNIFORM, UNIFORM, 1, 2, 6, VARYING, VARYING, VARYING, VARYING, VARYING);
}

struct scope nested_scope(const struct scope *scope)
{
    struct scope nested = *scope;
    nested.depth++;
    if (scope->control != UNIFORM || !scope->generator->uses_groups || percent(65))
        nested.control |= random_variation(VARYING);
    return nested;
}

const char *fresh_name(const struct scope *scope, const char *prefix)
{
    return text("%s%u", prefix, scope->generator->name_count++);
}

const char *fresh_global_name(const struct scope *scope, const char *prefix)
{
    return text("%s_%" PRIu64, fresh_name(scope, prefix), scope->generator->kernel->seed);
}

struct type palette_type(const struct scope *scope)
{
    return scope->generator->palette[below(scope->generator->palette_size)];
}

const struct symbol *add_symbol(struct scope *scope, struct symbol symbol)
{
    struct symbol *added = pool_allocate(sizeof *added);
    *added = symbol;
    added->next = scope->symbols;
    scope->symbols = added;
    return added;
}

void add_record(struct scope *scope, const char *name, const struct record *record, enum space space)
{
    add_symbol(scope, (struct symbol){SYMBOL_RECORD, name, .varies = VARYING, .writable = true, .space = space,
                                      .record = record});
    for (unsigned i = 0; i < record->field_count; i++) {
        struct symbol field = record->fields[i];
        field.name = text("%s.%s", name, field.name);
        field.space = space;
        add_symbol(scope, field);
    }
}

const struct jump *new_jump(struct jump jump)
{
    struct jump *copy = pool_allocate(sizeof *copy);
    *copy = jump;
    return copy;
}

static bool is_wanted(const struct scope *scope, const struct symbol *symbol, const struct wanted *wanted)
{
    return (symbol->kind & wanted->kinds) && symbol != scope->busy_tile && is_within(symbol->varies, wanted->within) &&
           (!wanted->type || same_type(symbol->type, *wanted->type)) &&
           (!wanted->writable || (symbol->writable && is_within(scope->control, symbol->varies))) &&
           (!wanted->accepts || wanted->accepts(symbol, wanted->context));
}

const struct symbol *pick_symbol(const struct scope *scope, struct wanted wanted)
{
    const struct symbol *picked = NULL;
    unsigned count = 0;
    /* The newest are favoured, so that loop counters and fresh pointers get used. */
    unsigned most = percent(35) ? 2 : UINT32_MAX;
    for (const struct symbol *symbol = scope->symbols; symbol && count < most; symbol = symbol->next)
        if (is_wanted(scope, symbol, &wanted) && below(++count) == 0)
            picked = symbol;
    return picked;
}
