/* Statements that repeat one computation: for each component, in each arm, or in each turn. */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

#define MOST_REPEATS 40

static const char *turns_of(const struct scope *scope, struct scope *inner)
{
    const char *name = fresh_name(scope, "i"), *count = convert_index(index_below(scope, VARYING, 6), INT).text;
    *inner = *scope;
    const char *start = declare_index(inner, name, (struct index){"0", INT, 0, 4}, VARYING);
    return text("for (%s; %s < %s; %s++)", start, name, count, name);
}

/* As a tensor compiler writes a product. */
const char *sums_by_component(struct scope *scope)
{
    struct scope inner;
    struct type type = palette_type(scope);
    type.lanes = ONE_OF(unsigned, 2, 4, 4);
    struct type scalar = SCALAR_TYPE(type.scalar);
    const char *loop = turns_of(scope, &inner), *loaded = vector_load(&inner, type, VARYING);
    if (!loaded || scope->repeats > MOST_REPEATS ||
        !(is_real(type.scalar) || type.scalar == UINT || type.scalar == ULONG))
        return NULL;
    const char *sum = fresh_name(scope, "sum"), *vector = fresh_name(scope, "v"), *before = "", *parts = "";
    const char *body = text("%s %s = %s;\n%s %s_factor = %s;\n", type_name(type), vector, loaded, type_name(scalar),
                            vector, random_value(&inner, scalar, VARYING));
    for (unsigned i = 0; i < type.lanes; i++) {
        append(&before, "%s %s_%u = %s;\n", type_name(scalar), sum, i, random_literal(scalar));
        append(&body, "%s_%u %s= %s.s%u * %s_factor;\n", sum, i, percent(90) ? "+" : "-", vector,
               percent(90) ? i : below(type.lanes), vector);
        append(&parts, "%s.s%u = %s_%u;\n", sum, i, sum, i);
    }
    const char *whole = text("%s %s = %s;\n%s", type_name(type), sum, random_literal(type), parts);
    return removable(text("{\n%s%s {\n%s}\n%s%s}\n", before, loop, body, whole, digest(sum, type)));
}

const char *arms_with_one_value(struct scope *scope)
{
    struct scope inner = nested_scope(scope);
    struct type type = palette_type(scope);
    const char *use = digest(expression(&inner, type, VARYING, 2), type);
    const char *first = text("if (%s) {\n%s%s}", condition(scope, inner.control, 1), use, block(inner));
    const char *second = text("if (%s) {\n%sh += 5;\n%s}\n", condition(scope, inner.control, 1), use, block(inner));
    return removable(text("%s%s%s", first, percent(70) ? " else " : "\n", second));
}

/* It is fmax or fmin as the compiler writes them out. */
const char *running_extreme(struct scope *scope)
{
    if (scope->repeats > MOST_REPEATS)
        return NULL;
    struct scope inner;
    struct type type = SCALAR_TYPE(ONE_OF(enum scalar, FLOAT, DOUBLE));
    const char *best = fresh_name(scope, "v"), *loop = turns_of(scope, &inner);
    const char *start = percent(60) ? random_literal(type) : random_value(scope, type, VARYING);
    const char *body = text("%s next = %s;\n%s = %s != %s ? next : %s;\n", type_name(type),
                            random_value(&inner, type, VARYING), best, best, best, best);
    append(&body, "%s = %s(next %s %s) ? next : %s;\n", best, percent(20) ? "!" : "", percent(50) ? ">" : "<", best,
           best);
    return removable(
        text("{\n%s %s = %s;\n%s {\n%s}\n%s}\n", type_name(type), best, start, loop, body, digest(best, type)));
}

/* As a builtin treats an unusual argument, which is often the same in each turn. */
const char *rare_choice_in_loop(struct scope *scope)
{
    if (scope->repeats > MOST_REPEATS)
        return NULL;
    struct scope inner;
    struct type type = palette_type(scope);
    const char *name = fresh_name(scope, "v"), *loop = turns_of(scope, &inner);
    const char *body = text("%s %s = %s;\n", type_name(type), name, random_value(scope, type, VARYING));
    for (unsigned choices = between(1, 3); choices > 0; choices--) {
        append(&body, "if (__builtin_expect(!!(%s), 0))\n", condition(percent(85) ? scope : &inner, VARYING, 1));
        append(&body, "%s = %s;\n", name, random_value(percent(85) ? scope : &inner, type, VARYING));
    }
    return removable(text("%s {\n%s%s}\n", loop, body, digest(name, type)));
}
