/* A local array that the group fills from an input in each round of a loop, and reads by rows, columns and windows. */
#include "chance.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

enum { MOST_SHEET_BYTES = 8192, TRIES = 8 };

struct walk {
    const char *loops, *index;
    unsigned end; /* of the indices */
    unsigned row; /* from one work-item's to the next one's */
};

static unsigned random_stride(void)
{
    return percent(75) ? 1u << below(7) : between(0, 34);
}

static void add_term(struct walk *walk, const char *number, unsigned count, unsigned stride)
{
    append(&walk->index, " + %s * %u", number, stride);
    walk->end += (count - 1) * stride;
}

/* Loops often take the stride of an id, so that neighbours' windows overlap. */
static struct walk random_walk(const struct scope *scope)
{
    const struct range *range = &scope->generator->kernel->range;
    unsigned start = percent(50) ? below(9) : 0, stride = 1;
    struct walk walk = {"", text("%u", start), start + 1, 1};
    const char *cast = ONE_OF(const char *, "", "(int)", "(uint)");
    for (unsigned i = 0; i < range->dimensions; i++) {
        unsigned size = (unsigned)range->local[i];
        const char *id = text("%sget_local_id(%u)", cast, i);
        stride = random_stride();
        walk.row = i || !stride ? walk.row : stride;
        add_term(&walk, percent(85) ? id : text("(%u - %s)", size - 1, id), size, stride);
    }
    for (unsigned i = between(1, 2); i > 0; i--) {
        const char *counter = fresh_name(scope, "i");
        unsigned turns = ONE_OF(unsigned, 2, 3, 4, 4, 8);
        append(&walk.loops, "for (int %s = 0; %s < %u; %s++) ", counter, counter, turns, counter);
        add_term(&walk, counter, turns, percent(30) ? stride : random_stride());
    }
    return walk;
}

static struct walk walk_within(const struct scope *scope, unsigned length)
{
    for (unsigned i = 0; i < TRIES; i++) {
        struct walk walk = random_walk(scope);
        if (walk.end <= length)
            return walk;
    }
    return (struct walk){"", group_member(scope), MAX_GROUP_ITEMS, 1};
}

static const char *fill(const struct scope *scope, const struct symbol *sheet, const struct symbol *input,
                        const char *round)
{
    const char *counter = fresh_name(scope, "i");
    const char *from = text("(%s * %u + %s + (int)get_group_id(0))", round, between(1, 300), counter);
    const char *to = element(sheet, counter);
    const char *written = text("for (int %s = %s; %s < %u; %s += %s) ", counter, group_member(scope), counter,
                               sheet->length, counter, group_member_count(scope));
    switch (below(3)) {
    case 0: return text("%s%s = %s;\n", written, to, element(input, text("%s & 255", from)));
    case 1: return text("%s%s = %s;\n", written, to, element(input, text("min(%s, %u)", from, input->length - 1)));
    default:
        return text("%sif (%s < %u) %s = %s; else %s = %s;\n", written, from, input->length, to, element(input, from),
                    to, element(input, "0"));
    }
}

const char *use_sheet(struct scope *scope, struct symbol *sheet, const struct symbol *input)
{
    unsigned most = MOST_SHEET_BYTES / (unsigned)type_size(sheet->type);
    most = percent(50) && most > 2 * MAX_GROUP_ITEMS ? 2 * MAX_GROUP_ITEMS : most;
    const char *reads = "", *round = fresh_name(scope, "i");
    for (unsigned i = between(1, 2); i > 0; i--) {
        struct walk walk = walk_within(scope, most);
        sheet->length = walk.end > sheet->length ? walk.end : sheet->length;
        sheet->length = (sheet->length + walk.row - 1) / walk.row * walk.row;
        append(&reads, "%s",
               removable(text("%s{\n%s}\n", walk.loops, digest(element(sheet, walk.index), sheet->type))));
    }
    const char *rounds = percent(75) ? "(in[1] & 3) + 1" : "1", *barrier = "barrier(CLK_LOCAL_MEM_FENCE);\n";
    const char *filling = fill(scope, sheet, input, round);
    if (percent(30))
        add_symbol(scope, *sheet);
    return text("for (int %s = 0, end = %s; %s < end; %s++) {\n%s%s%s%s}\n", round, rounds, round, round, filling,
                barrier, reads, barrier);
}
