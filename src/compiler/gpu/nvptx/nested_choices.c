/* In `a ? x : (b ? y : x)`, ptxas may put the result into x's register, though it has still to read parts of x. One
 * choice on both conditions is safe. It is made in the text, since LLVM's code generator would nest it again. */
#include "compiler/gpu/nvptx/nested_choices.h"

#include "compiler/support/arena.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool mentions(const char *text, const char *end, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)) && at < end; at++)
        if (!isdigit((unsigned char)at[strlen(name)]))
            return true;
    return false;
}

/* A simple instruction writes only what comes before its first comma. */
static bool may_change(const char *line, bool is_inline, const struct choice *choice)
{
    const char *end = line + (is_inline || strchr(line, '{') ? strlen(line) : strcspn(line, ","));
    return line[0] == '$' || line[strspn(line, "\t")] == '}' || mentions(line, end, choice->result) ||
           mentions(line, end, choice->condition) || mentions(line, end, choice->arms[0]) ||
           mentions(line, end, choice->arms[1]);
}

static bool same(const char *left, const char *right)
{
    return !strcmp(left, right);
}

/* Merges if one arm of the outer choice is the inner choice, and the other is also an arm of that. Returns the lines
 * that compute the new condition, or null. */
static const char *merge(struct choice *outer, const struct choice *inner, unsigned number)
{
    bool is_taken_if_false = same(outer->arms[1], inner->result);
    const char *shared = outer->arms[!is_taken_if_false];
    bool differs_if_false = same(inner->arms[0], shared);
    if (!same(outer->arms[is_taken_if_false], inner->result) || shared[0] != '%' ||
        !same(inner->arms[!differs_if_false], shared))
        return NULL;
    const char *both = arena_format("%%both%u", number);
    const char *lines = arena_format(
        "\t.reg .pred %s;\n\t{ .reg .pred a, b; %s.pred a, %s; %s.pred b, %s; and.pred %s, a, b; }\n", both,
        is_taken_if_false ? "not" : "mov", outer->condition, differs_if_false ? "not" : "mov", inner->condition, both);
    snprintf(outer->condition, sizeof outer->condition, "%s", both);
    memcpy(outer->arms[0], inner->arms[differs_if_false], sizeof outer->arms[0]);
    memcpy(outer->arms[1], inner->arms[!differs_if_false], sizeof outer->arms[1]);
    return lines;
}

const char *merge_nested_choice(struct recent_choices *recent, const char *line)
{
    char type[4];
    struct choice choice;
    if (strstr(line, " inline asm\n"))
        recent->is_inline = strstr(line, "// begin");
    bool is_choice = !recent->is_inline && sscanf(line, " selp.%3s %31[^,], %31[^,], %31[^,], %31[^;];", type,
                                                  choice.result, choice.arms[0], choice.arms[1], choice.condition) == 5;
    const char *condition = NULL;
    unsigned kept = 0;
    for (unsigned i = 0; i < recent->count; i++) {
        if (is_choice && !condition)
            condition = merge(&choice, &recent->items[i], recent->merged);
        bool makes_room = is_choice && !i && recent->count == MOST_RECENT_CHOICES;
        if (!makes_room && !may_change(line, recent->is_inline, &recent->items[i]))
            recent->items[kept++] = recent->items[i];
    }
    recent->count = kept;
    if (is_choice && !same(choice.result, choice.arms[0]) && !same(choice.result, choice.arms[1]))
        recent->items[recent->count++] = choice;
    if (!condition)
        return line;
    recent->merged++;
    return arena_format("%s\tselp.%s %s, %s, %s, %s;\n", condition, type, choice.result, choice.arms[0], choice.arms[1],
                        choice.condition);
}
