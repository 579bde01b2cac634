/* Long arithmetic on reals that only a few small integers and the launch decide, as in a filter's weights. */
#include "chance.h"
#include "expression.h"
#include "statement.h"
#include "text.h"

enum { MOST_REPEATS = 12, MOST_OPERANDS = 6 };

struct operands {
    const char *items[MOST_OPERANDS];
    unsigned count;
};

static const char *counting_loop(const struct scope *scope, struct operands *operands)
{
    const char *name = operands->items[operands->count++] = fresh_name(scope, "i");
    int first = (int)below(9) - 4, step = ONE_OF(int, 1, 1, 1, 2, 3, -1, -2);
    int end = first + step * (int)between(2, operands->count > 2 ? 5 : 30);
    const char *type = ONE_OF(const char *, "int", "int", "long");
    return text("for (%s %s = %d; %s %s %d; %s += %d) ", type, name, first, name, step > 0 ? "<" : ">", end, name,
                step);
}

static const char *next_step(const char *name, const char *type, const struct operands *operands)
{
    const char *operand = text("(%s)%s", type, operands->items[below(operands->count)]);
    unsigned constant = between(1, 9);
    switch (below(7)) {
    case 0: return text("%s = %s / (%s + 0.5f);\n", name, name, operand);
    case 1: return text("%s = sqrt(fabs(%s - %s));\n", name, name, operand);
    case 2:
        return text("if (%s > %u) %s = %u / %s; else %s += %s;\n", name, constant, name, constant, name, name, operand);
    case 3: return text("if (__builtin_expect(%s == %u, 0)) %s = %s / 3;\n", operand, constant, name, name);
    case 4:
        return text("if (%s > 1) { %s /= 7; if (%s > 2) %s = sqrt(fabs(%s)) / 3; }\n", operand, name, name, name, name);
    default: return text("%s = %s * %s + %u;\n", name, name, operand, constant);
    }
}

const char *formula_of_small_integers(struct scope *scope)
{
    if (scope->repeats > MOST_REPEATS)
        return NULL;
    struct operands operands = {{"get_global_size(0)"}, 1};
    const char *before = "", *loops = "", *name = fresh_name(scope, "v");
    for (unsigned i = below(3); i > 0; i--)
        append(&loops, "%s", counting_loop(scope, &operands));
    if (scope->generator->uses_groups && percent(50))
        operands.items[operands.count++] = text("get_local_id(%u)", below(scope->generator->kernel->range.dimensions));
    if (percent(*loops ? 25 : 70)) {
        const char *byte = operands.items[operands.count++] = fresh_name(scope, "v");
        const char *value = random_value(scope, SCALAR_TYPE(UINT), VARYING);
        const char *declared = ONE_OF(const char *, "uint", "uchar");
        before = text("%s %s = %s %s;\n", declared, byte, value, percent(50) ? "& 29" : "% 200");
    }
    struct type type = SCALAR_TYPE(ONE_OF(enum scalar, FLOAT, FLOAT, DOUBLE));
    const char *body = text("%s %s = %s;\n", type_name(type), name, operands.items[operands.count - 1]);
    for (unsigned i = between(4, 16); i > 0; i--)
        append(&body, "%s", removable(next_step(name, type_name(type), &operands)));
    append(&body, "%s", digest(name, type));
    if (*loops && percent(25))
        append(&body, "if (%s) break;\n", condition(scope, VARYING, 1));
    return removable(text("{\n%s%s{\n%s}\n}\n", before, loops, body));
}
