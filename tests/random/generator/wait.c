/* Work-items that wait for each other. Each kernel ends if they run one at a time in ascending order, and its results
 * do not depend on who gets a lock first. */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "statement.h"
#include "text.h"

static const char *poll(const char *word)
{
    switch (below(4)) {
    case 0: return text("atomic_or(&%s, 0)", word);
    case 1: return text("atomic_add(&%s, 0)", word);
    case 2: return text("atomic_cmpxchg(&%s, 0, 0)", word);
    default: return text("*(volatile global uint *)&%s", word);
    }
}

static const char *loop_until(const struct scope *scope, const char *test)
{
    const char *name = fresh_name(scope, "ready");
    switch (below(5)) {
    case 0: return text("while (!(%s)) {\n}\n", test);
    case 1: return text("for (;;) {\nif (%s) break;\n}\n", test);
    case 2: return text("int %s;\ndo {\n%s = %s;\n} while (!%s);\n", name, name, test, name);
    case 3: return text("for (ulong %s = 0; %s < 1000 || !(%s); %s++) {\n}\n", name, name, test, name);
    default: return text("for (int %s = 0; !%s;) {\nif (%s) %s = 1;\n}\n", name, name, test, name);
    }
}

const char *wait_for_earlier_item(const struct scope *scope)
{
    const struct range *range = &scope->generator->kernel->range;
    unsigned dimension = below(range->dimensions), distance = percent(50) ? 1 : between(1, 40);
    size_t stride = 1, back = 0;
    const char *slot = "0";
    for (unsigned i = 0; i < range->dimensions; stride *= range->global[i++]) {
        append(&slot, " + (get_global_id(%u) - get_global_offset(%u)) * %zu", i, i, stride);
        back = i == dimension ? stride * distance : back;
    }
    const char *earlier = text("turns[%s - %zu]", slot, back);
    const char *waiting = loop_until(scope, text("%s != 0", poll(earlier)));
    return removable(text("if (get_global_id(%u) - get_global_offset(%u) >= %u) {\n%sh = h * 31 + %s;\n}\n"
                          "atomic_xchg(&turns[%s], h | 1);\n",
                          dimension, dimension, distance, waiting, poll(earlier), slot));
}

/* Each lock has three words: its state, a ticket lock's turn, and the sum that it guards. */
const char *locked_update(struct scope *scope)
{
    const struct symbol *locks = pick_symbol(scope, (struct wanted){SYMBOL_LOCKS, .within = VARYING});
    if (!locks)
        return NULL;
    enum { EXCHANGE, COMPARE, BIT, COUNT, TICKET, KINDS };
    enum { LOCKS_OF_A_KIND = 3 };
    unsigned kind = below(KINDS);
    const char *lock = fresh_name(scope, "lock"), *test, *release;
    const char *written = text("global uint *%s = %s + 3 * (%u + %s);\n", lock, locks->name, kind * LOCKS_OF_A_KIND,
                               index_below(scope, random_variation(VARYING), LOCKS_OF_A_KIND).text);
    switch (kind) {
    case EXCHANGE: test = text("!atomic_xchg(%s, 1)", lock), release = text("atomic_xchg(%s, 0)", lock); break;
    case COMPARE: test = text("!atomic_cmpxchg(%s, 0, 7)", lock), release = text("atomic_xchg(%s, 0)", lock); break;
    case BIT: test = text("!(atomic_or(%s, 4) & 4)", lock), release = text("atomic_and(%s, ~4u)", lock); break;
    case COUNT:
        test = text("(!%s && (!atomic_inc(%s) || (atomic_sub(%s, 1), 0)))", poll(text("*%s", lock)), lock, lock);
        release = text("atomic_sub(%s, 1)", lock);
        break;
    default:
        append(&written, "uint %s_ticket = atomic_inc(%s);\n", lock, lock);
        test = text("%s == %s_ticket", poll(text("%s[1]", lock)), lock);
        release = text("atomic_inc(%s + 1)", lock);
    }
    append(&written, "%s", loop_until(scope, test));
    const char *value = random_value(scope, SCALAR_TYPE(UINT), VARYING);
    return removable(text("%s((volatile global uint *)%s)[2] += %s;\n%s;\n", written, lock, value, release));
}
