/* Long loops whose turns are independent, or nearly so. A work-item that runs alone fills its lanes with them. */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

#define MOST_TURNS 44
#define MOST_REPEATS 12
#define MOST_SUMS 3

static const char *loop_header(struct scope *inner, const char *name)
{
    enum scalar type = random_index_type();
    const char *count = percent(40) ? text("%u", ONE_OF(unsigned, 4, 15, 16, 17, 32, MOST_TURNS))
                                    : convert_index(index_below(inner, VARYING, MOST_TURNS + 1), INT).text;
    unsigned form = below(5), step = ONE_OF(unsigned, 1, 1, 1, 2, 3);
    if (form == 0) {
        const char *start = declare_index(inner, name, (struct index){count, type, 1, MOST_TURNS}, VARYING);
        return text("%s; %s > 0; %s--", start, name, name);
    }
    const char *start = declare_index(inner, name, (struct index){"0", type, 0, MOST_TURNS}, VARYING);
    if (form == 1)
        return text("%s; %s != %s; %s++", start, name, count, name);
    return text("%s; %s %s %s; %s += %u", start, name, form == 2 ? "<=" : "<", count, name, step);
}

static const char *addition(const struct scope *inner, struct symbol sum)
{
    const char *term = random_value(inner, sum.type, VARYING), *factor = random_value(inner, sum.type, VARYING);
    if (is_real(sum.type.scalar) && sum.type.lanes == 1 && percent(30))
        return text("%s = fma(%s, %s, %s);\n", sum.name, term, factor, sum.name);
    if (percent(4))
        return text("%s = %s - %s;\n", sum.name, term, sum.name);
    bool flips = !is_real(sum.type.scalar) && percent(20);
    return text("%s %s %s;\n", sum.name, flips ? "^=" : ONE_OF(const char *, "+=", "+=", "-="), term);
}

/* Most touch only the turn's own element. */
static const char *update(const struct scope *inner, struct symbol row, const char *counter)
{
    const char *other = percent(85) ? counter : text("%s + %u", counter, between(1, MOST_TURNS - 1));
    const char *term = random_value(inner, row.type, VARYING);
    if (percent(50))
        return text("%s[%s] = %s[%s] + %s;\n", row.name, other, row.name, counter, term);
    return text("%s[%s] = %s[%s] - %s;\n", row.name, counter, row.name, other, term);
}

static const char *perhaps_guarded(const struct scope *inner, const char *statement)
{
    return removable(percent(40) ? text("if (%s) {\n%s}\n", condition(inner, VARYING, 1), statement) : statement);
}

static struct symbol new_sum(const struct scope *scope)
{
    struct type type = SCALAR_TYPE(ONE_OF(enum scalar, FLOAT, FLOAT, DOUBLE, UINT, ULONG));
    type.lanes = ONE_OF(unsigned, 1, 1, 1, 4);
    return (struct symbol){SYMBOL_VALUE, fresh_name(scope, "sum"), type, .varies = VARYING};
}

static const char *declaration_of(const struct scope *scope, struct symbol value)
{
    return text("%s %s = %s;\n", type_name(value.type), value.name, expression(scope, value.type, VARYING, 0));
}

const char *summing_loop(struct scope *scope)
{
    if (scope->repeats > MOST_REPEATS)
        return NULL;
    struct scope inner = *scope;
    struct symbol sums[MOST_SUMS], row = new_sum(scope);
    struct symbol sequence = {SYMBOL_VALUE, fresh_name(scope, "v"), SCALAR_TYPE(UINT), .varies = VARYING};
    const char *counter = fresh_name(scope, "i"), *body = "", *after = digest(sequence.name, sequence.type);
    const char *every_element = text("for (int %s = 0; %s < %u; %s++)", counter, counter, 2 * MOST_TURNS, counter);
    const char *before = declaration_of(scope, sequence);
    append(&before, "%s %s[%u];\n%s %s[%s] = (%s)%s;\n", type_name(row.type), row.name, 2 * MOST_TURNS, every_element,
           row.name, counter, type_name(SCALAR_TYPE(row.type.scalar)), counter);
    append(&after, "%s {\n%s}\n", every_element, digest(text("%s[%s]", row.name, counter), row.type));
    const char *header = loop_header(&inner, counter);
    add_symbol(&inner, sequence);
    unsigned count = between(1, MOST_SUMS);
    for (unsigned i = 0; i < count; i++) {
        sums[i] = new_sum(scope);
        append(&before, "%s", declaration_of(scope, sums[i]));
        append(&after, "%s", digest(sums[i].name, sums[i].type));
        if (percent(4))
            add_symbol(&inner, sums[i]);
    }
    for (unsigned i = between(1, 5); i > 0; i--) {
        const char *statement = percent(25) ? update(&inner, row, counter) : addition(&inner, sums[below(count)]);
        append(&body, "%s", perhaps_guarded(&inner, statement));
        if (percent(25))
            body = perhaps_guarded(&inner, body);
    }
    if (percent(40))
        append(&body, percent(50) ? "%s >>= 1;\n" : "%s *= 747796405u;\n", sequence.name);
    return removable(text("{\n%sfor (%s) {\n%s}\n%s}\n", before, header, body, after));
}
