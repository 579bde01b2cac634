/* if, switch, goto and the other jumps. */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

#define MAX_MESH_LABELS 4

/* Sometimes with a side effect that shows whether its second half was evaluated. */
static const char *branch_condition(const struct scope *scope, unsigned varies)
{
    const char *first = condition(scope, percent(70) ? varies : random_variation(varies), 2);
    if (percent(85))
        return first;
    const char *second = condition(scope, varies, 0);
    return open_part(text("(%s %s (h += 77, %s))", first, percent(50) ? "&&" : "||", second), "1");
}

const char *if_statement(struct scope *scope)
{
    struct scope inner = nested_scope(scope);
    const char *written = text("if (%s) {\n", branch_condition(scope, inner.control));
    append(&written, "%s", block(inner));
    if (percent(15)) {
        const char *test = branch_condition(scope, inner.control);
        append(&written, "%s", removable(text("} else if (%s) {\n%s", test, block(inner))));
    }
    if (percent(45))
        append(&written, "%s", removable(text("} else {\n%s", block(inner))));
    return unwrappable(text("%s}\n", written));
}

/* Most arms end by storing to the same element. */
const char *arms_with_one_target(struct scope *scope)
{
    struct scope inner = nested_scope(scope);
    const struct symbol *array = pick_symbol(&inner, (struct wanted){SYMBOL_ARRAY, VARYING, .writable = true});
    if (!array)
        return NULL;
    const char *target = render(place(&inner, array, array->varies)), *written = "";
    for (unsigned arms = between(2, 4); arms > 0; arms--) {
        append(&written, "%s", arms > 1 ? text("if (%s) {\n", branch_condition(scope, inner.control)) : "{\n");
        append(&written, "%s", percent(50) ? block(inner) : "");
        if (percent(85))
            append(&written, "%s",
                   removable(text("%s = %s;\n", target, random_value(&inner, array->type, array->varies))));
        append(&written, "%s", arms > 1 ? "} else " : "}\n");
    }
    return removable(written);
}

const char *switch_statement(struct scope *scope)
{
    struct scope inner = nested_scope(scope);
    inner.breaking = new_jump((struct jump){"break;\n", "", .varies = inner.control});
    unsigned cases = between(2, 5);
    unsigned spacing = ONE_OF(unsigned, 1, 1, 1, 2, 100);
    unsigned default_position = below(cases + 2);
    const char *written = text("switch (%s * %u) {\n", index_below(scope, inner.control, cases + 1).text, spacing);
    for (unsigned i = 0; i < cases; i++) {
        const char *arm = i == default_position ? "default: " : text("case %u: ", i * spacing);
        /* Some only pick a constant, which the optimiser likes to turn into a table. */
        append(&arm, "{\n%s}\n", percent(35) ? text("h += %u;\n", below(1000)) : block(inner));
        append(&written, "%s", removable(text("%s%s", arm, percent(65) ? "break;\n" : "")));
    }
    return removable(text("%s}\n", written));
}

static const struct jump *pick_jump(const struct scope *scope)
{
    const struct jump *picked = NULL;
    const struct jump *lists[] = {scope->breaking, scope->continuing, scope->labels,
                                  percent(35) ? scope->returning : NULL};
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct jump *jump = lists[i]; jump; jump = jump->next)
            if (is_within(scope->control, jump->varies) && below(++count) == 0)
                picked = jump;
    return picked;
}

static const char *conditional_jump(const struct scope *scope, const struct jump *jump)
{
    struct scope inner = *scope;
    inner.control = jump->varies;
    inner.depth++;
    const char *test = branch_condition(scope, jump->varies);
    /* If most work-items left early, the rest of the function would hardly be tested. */
    if (jump == scope->returning)
        append(&test, " && %s", condition(scope, jump->varies, 0));
    const char *before = percent(35) && scope->generator->statements_left > 0 ? block(inner) : "";
    return removable(text("if (%s%s) {\n%s%s}\n", test, jump->limit, before, jump->statement));
}

const char *jump_statement(struct scope *scope)
{
    const struct jump *jump = pick_jump(scope);
    return jump ? conditional_jump(scope, jump) : NULL;
}

/* Labelled blocks that may jump to one another from any depth. Entered in the middle, their cycles are irreducible. */
const char *goto_mesh(struct scope *scope)
{
    struct scope inner = nested_scope(scope);
    const char *fuel = fresh_name(scope, "fuel");
    unsigned count = between(3, MAX_MESH_LABELS);
    unsigned rounds = scope->repeats < 30 ? between(1, 5) : 1;
    inner.repeats *= rounds + 1;
    const char *labels[MAX_MESH_LABELS];
    for (unsigned i = 0; i < count; i++)
        labels[i] = fresh_name(scope, "label");

    const char *written = text("int %s = 0;\n", fuel);
    for (unsigned passed = 0; passed < count; passed++) {
        const struct jump *jumps[MAX_MESH_LABELS];
        inner.labels = scope->labels;
        for (unsigned i = 0; i < count; i++) {
            const char *limit = i < passed ? text(" && %s++ < %u", fuel, rounds) : "";
            inner.labels = jumps[i] =
                new_jump((struct jump){text("goto %s;\n", labels[i]), limit, inner.control, inner.labels});
        }
        if (passed > 0)
            append(&written, "{\n%s}\n", block(inner));
        /* The first jump goes past the first label, and the last one goes back. */
        unsigned target = passed == 0 ? between(1, count - 2) : below(passed == count - 1 ? passed : count);
        append(&written, "%s%s:;\n", conditional_jump(&inner, jumps[target]), labels[passed]);
    }
    return removable(written);
}
