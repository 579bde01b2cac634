/* Loops. A counter that the body cannot assign bounds each one. */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

#define MAX_REPEATS 300

/* Returns the most iterations that the loop may have. */
static unsigned enter_loop(const struct scope *scope, struct scope *inner)
{
    unsigned trips = ONE_OF(unsigned, 2, 3, 4, 5, 7, 8, 12, 20);
    if (scope->repeats * trips > MAX_REPEATS)
        trips = 2;
    *inner = nested_scope(scope);
    inner->repeats *= trips;
    inner->breaking = new_jump((struct jump){"break;\n", "", .varies = inner->control});
    inner->continuing = new_jump((struct jump){"continue;\n", "", .varies = inner->control});
    return trips;
}

/* From 0 to trips. */
static const char *trip_count(const struct scope *inner, unsigned trips)
{
    const char *most = text("%u", trips);
    if (percent(20))
        return most;
    struct index count = index_below(inner, percent(60) ? inner->control : random_variation(inner->control), trips + 1);
    return sealed_part(convert_index(count, INT).text, most);
}

/* From a start such as an id, in steps such as a size, to a limit that is the same for all. */
static const char *strided_header(struct scope *inner, const char *name, unsigned trips)
{
    struct index counter = index_below(inner, inner->control, 200);
    unsigned least_step = (unsigned)(counter.high - counter.low) / trips + 1;
    struct index step = offset_index(index_below(inner, random_variation(inner->control), 9), least_step);
    counter.high = counter.low + least_step * trips - 1;
    return text("%s; %s < %d; %s += %s", declare_index(inner, name, counter, inner->control), name,
                (int)counter.high + 1, name, step.text);
}

/* A window about an index, which is cut off at both ends of a row. */
static const char *clipped_header(struct scope *inner, const char *name, unsigned trips)
{
    enum { ROW = 40 };
    const char *centre = convert_index(index_below(inner, inner->control, ROW), INT).text;
    int before = (int)below(trips), after = (int)trips - 1 - before;
    bool is_relative = percent(50);
    struct index counter = {text("max(%s - %d, 0)", centre, before), INT, 0, ROW - 1};
    const char *last = text("min(%s + %d, %d)", centre, after, ROW - 1);
    if (is_relative) {
        counter = (struct index){text("max(-%s, %d)", centre, -before), INT, -before, after};
        last = text("min(%d - %s, %d)", ROW - 1, centre, after);
    }
    const char *start = declare_index(inner, name, counter, inner->control);
    return percent(50) ? text("%s; %s <= %s; %s++", start, name, last, name)
                       : text("%s; %s < %s + 1; %s++", start, name, last, name);
}

/* From an index to that index and a length. */
static const char *sliding_header(struct scope *inner, const char *name, unsigned trips)
{
    struct index start = random_index(inner, inner->control);
    if (start.high + trips + 2 > highest_value(start.type))
        start = index_below(inner, inner->control, 100);
    const char *length =
        convert_index(index_below(inner, percent(80) ? UNIFORM : inner->control, trips + 1), start.type).text;
    const char *end = text("%s + %s", start.text, length);
    start.high += trips;
    const char *declared = declare_index(inner, name, start, inner->control);
    return percent(70) ? text("%s; %s < %s; %s += %d", declared, name, end, name, ONE_OF(int, 1, 1, 2))
                       : text("%s; %s != %s; %s++", declared, name, end, name);
}

static const char *for_header(struct scope *inner, unsigned trips)
{
    const char *name = fresh_name(inner, "i");
    const char *count = trip_count(inner, trips);
    enum scalar type = random_index_type();
    switch (below(10)) {
    case 6: return sliding_header(inner, name, trips);
    case 5: {
        const char *start = declare_index(inner, name, (struct index){count, type, 0, trips}, inner->control);
        return text("%s; %s < %u; %s++", start, name, trips, name);
    }
    case 4: return clipped_header(inner, name, trips);
    case 0:
    case 1: return strided_header(inner, name, trips);
    case 2: {
        const char *start = declare_index(inner, name, (struct index){count, type, 1, trips}, inner->control);
        return text("%s; %s > 0; %s--", start, name, name);
    }
    case 3: {
        unsigned mask = (1u << trips) - 1;
        const char *bits = text("%s & %u", expression(inner, SCALAR_TYPE(type), inner->control, 0), mask);
        const char *start = declare_index(inner, name, (struct index){bits, type, 1, mask}, inner->control);
        return percent(50) ? text("%s; %s; %s >>= 1", start, name, name)
                           : text("%s; %s; %s &= %s - 1", start, name, name, name);
    }
    default: {
        const char *start = declare_index(inner, name, (struct index){"0", type, 0, trips - 1}, inner->control);
        return text("%s; %s < %s; %s++", start, name, count, name);
    }
    }
}

const char *for_loop(struct scope *scope)
{
    struct scope inner;
    unsigned trips = enter_loop(scope, &inner);
    const char *header = for_header(&inner, trips);
    return unwrappable(text("for (%s) {\n%s}\n", header, block(inner)));
}

/* Most work-items leave at once, and a few stay long enough to be set aside. */
const char *lopsided_loop(struct scope *scope)
{
    if (scope->repeats > 1)
        return NULL;
    struct scope outer = *scope, inner;
    outer.control = VARYING;
    enter_loop(&outer, &inner);
    inner.repeats = MAX_REPEATS;
    inner.depth = inner.depth < MAX_DEPTH - 1 ? MAX_DEPTH - 1 : inner.depth;
    const char *name = fresh_name(scope, "i"), *chance = convert_index(index_below(scope, VARYING, 200), INT).text;
    const char *start = declare_index(&inner, name, (struct index){"0", INT, 0, MAX_REPEATS - 1}, VARYING);
    return unwrappable(text("for (%s, %s_end = (%s * 37 + h %% 5) %% %u ? 1 : %u + h %% 100; %s < %s_end; %s++) {\n"
                            "h = h * 33 + %s;\n%s}\n",
                            start, name, chance, between(2, 9), between(20, MAX_REPEATS - 100), name, name, name, name,
                            percent(40) ? "" : block(inner)));
}

/* Its counter outlives it, and then differs between work-items that left at different times. */
const char *while_loop(struct scope *scope)
{
    struct scope inner;
    unsigned trips = enter_loop(scope, &inner);
    const char *name = fresh_name(scope, "i");
    const char *count = trip_count(&inner, trips);
    const char *start = declare_index(scope, name, (struct index){"0", INT, 0, trips + 1}, inner.control);
    inner.symbols = scope->symbols;

    const char *test = text("%s++ < %s", name, count);
    if (percent(50))
        append(&test, " && %s", condition(&inner, inner.control, 1));
    const char *body = block(inner);
    switch (below(3)) {
    case 0: return unwrappable(text("%s;\nwhile (%s) {\n%s}\n", start, test, body));
    case 1: return unwrappable(text("%s;\ndo {\n%s} while (%s);\n", start, body, test));
    default: return unwrappable(text("%s;\nfor (;;) {\nif (!(%s)) break;\n%s}\n", start, test, body));
    }
}

static bool can_walk(const struct symbol *array, const void *unused)
{
    return can_point_to(array, unused) && array->stride == 1 && array->length > 1;
}

const char *pointer_loop(struct scope *scope)
{
    const struct symbol *array = pick_symbol(scope, (struct wanted){SYMBOL_ARRAY, VARYING, .accepts = can_walk});
    if (!array)
        return NULL;
    struct symbol pointer = pointer_to(scope, array);
    struct scope outer = *scope, inner;
    outer.control |= pointer.varies;
    unsigned trips = enter_loop(&outer, &inner);
    trips = trips < array->length ? trips : array->length;

    const char *name = pointer.name;
    unsigned step = array->length >= 3 * trips ? between(1, 3) : 1;
    pointer.length = trips * step;
    pointer.varies = inner.control;
    const char *start = address_in(scope, array, &pointer);
    const char *header =
        text("%s%s = %s, *%s_end = %s + %s * %u; %s %s %s_end; %s += %u", pointer_type(&pointer), name, start, name,
             name, trip_count(&inner, trips), step, name, step == 1 ? "!=" : "<", name, name, step);
    pointer.length = step;
    add_pointer(&inner, pointer);
    const char *access =
        pointer.writable ? assignment_to(&inner, inner.symbols) : digest(text("%s[0]", name), pointer.type);
    return removable(text("for (%s) {\n%s%s}\n", header, access, block(inner)));
}

/* Duff's device. */
const char *switch_into_loop(struct scope *scope)
{
    struct scope inner;
    unsigned trips = enter_loop(scope, &inner);
    const char *name = fresh_name(scope, "i");
    const char *written = text("int %s = 0;\nswitch (%s) {\ndo {\n", name, index_below(scope, inner.control, 4).text);
    for (unsigned i = 0; i < 3; i++)
        append(&written, "case %u: {\n%s}\n", i, block(inner));
    return removable(text("%s} while (++%s < %s);\n}\n", written, name, trip_count(&inner, trips)));
}
