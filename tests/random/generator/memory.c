#include "memory.h"

#include <string.h>

#include "chance.h"
#include "expression.h"
#include "index.h"
#include "statement.h"
#include "text.h"

const char *element(const struct symbol *array, const char *index)
{
    if (array->stride != 1)
        index = text("%s * %u", index, array->stride);
    return array->base ? text("%s[%s + %s]", array->name, array->base, index) : text("%s[%s]", array->name, index);
}

static const char *subscript(const struct scope *scope, unsigned varies, unsigned length)
{
    return sealed_part(index_below(scope, percent(60) ? varies : random_variation(varies), length).text, "0");
}

const char *place(const struct scope *scope, const struct symbol *symbol, unsigned varies)
{
    if (symbol->kind == SYMBOL_TILE && varies == VARYING && percent(60))
        return element(symbol, other_member(scope));
    return symbol->length ? element(symbol, subscript(scope, varies, symbol->length)) : symbol->name;
}

static bool holds_vector(const struct symbol *array, const void *context)
{
    const struct type *vector = context;
    return same_type(array->type, SCALAR_TYPE(vector->scalar)) && array->stride == 1 && array->length >= vector->lanes;
}

/* The last two arguments of vloadn and vstoren. */
static const char *vector_address(const struct scope *scope, const struct symbol *array, unsigned lanes,
                                  unsigned varies)
{
    if (percent(50))
        return text("%s, &%s", subscript(scope, varies, array->length / lanes), element(array, "0"));
    return text("0, &%s", element(array, subscript(scope, varies, array->length - lanes + 1)));
}

const char *vector_load(const struct scope *scope, struct type type, unsigned varies)
{
    struct wanted wanted = {SYMBOL_ARRAY | SYMBOL_TILE, varies, .accepts = holds_vector, .context = &type};
    const struct symbol *array = pick_symbol(scope, wanted);
    return array ? text("vload%u(%s)", type.lanes, vector_address(scope, array, type.lanes, varies)) : NULL;
}

const char *vector_store(struct scope *scope)
{
    struct type type = {palette_type(scope).scalar, 0};
    type.lanes = ONE_OF(unsigned, 2, 3, 4, 8);
    struct wanted wanted = {SYMBOL_ARRAY, VARYING, .writable = true, .accepts = holds_vector, .context = &type};
    const struct symbol *array = pick_symbol(scope, wanted);
    if (!array)
        return NULL;
    const char *value = random_value(scope, type, array->varies);
    return removable(
        text("vstore%u(%s, %s);\n", type.lanes, value, vector_address(scope, array, type.lanes, array->varies)));
}

bool can_point_to(const struct symbol *symbol, const void *unused)
{
    (void)unused;
    return symbol->writable ? symbol->varies == VARYING : symbol->length != 0;
}

bool suits_pointer(const struct symbol *symbol, const void *pointer)
{
    const struct symbol *wanted = pointer;
    bool in_space =
        symbol->space == wanted->space || (wanted->space == SPACE_GENERIC && symbol->space != SPACE_CONSTANT);
    bool in_shape = wanted->length == 0 || (symbol->length >= wanted->length && symbol->stride == wanted->stride);
    return in_space && in_shape && can_point_to(symbol, NULL) && same_type(symbol->type, wanted->type) &&
           symbol->record == wanted->record && symbol->operation == wanted->operation &&
           (wanted->writable ? symbol->writable : is_within(symbol->varies, wanted->varies));
}

struct symbol pointer_to(const struct scope *scope, const struct symbol *symbol)
{
    struct symbol pointer = *symbol;
    pointer.name = fresh_name(scope, "p");
    pointer.base = NULL;
    if (scope->generator->is_version_3 && symbol->space != SPACE_CONSTANT && !symbol->operation && percent(50))
        pointer.space = SPACE_GENERIC;
    if (symbol->kind == SYMBOL_ARRAY) {
        pointer.length = between(1, symbol->length);
        pointer.varies |= random_variation(VARYING);
    }
    return pointer;
}

const char *pointer_type(const struct symbol *pointer)
{
    static const char *const spaces[] = {"private ", "global ", "constant ", "local ", ""};
    bool is_const = !pointer->writable && (pointer->kind & (SYMBOL_VALUE | SYMBOL_ARRAY));
    return text("%s%s%s *", spaces[pointer->space], is_const && pointer->space != SPACE_CONSTANT ? "const " : "",
                pointer->record ? pointer->record->name : type_name(pointer->type));
}

const char *address_in(const struct scope *scope, const struct symbol *symbol, const struct symbol *pointer)
{
    if (!symbol->length)
        return text("&%s", symbol->name);
    unsigned starts = symbol->length + 1 - (pointer->length ? pointer->length : 1);
    return text("&%s", element(symbol, subscript(scope, pointer->varies, starts)));
}

void add_pointer(struct scope *scope, struct symbol pointer)
{
    if (!pointer.length)
        pointer.name = text("(*%s)", pointer.name);
    if (pointer.record)
        add_record(scope, pointer.name, pointer.record, pointer.space);
    else
        add_symbol(scope, pointer);
}

const char *pointer_declaration(struct scope *scope)
{
    unsigned kinds = SYMBOL_VALUE | SYMBOL_ARRAY | SYMBOL_RECORD;
    const struct symbol *target = pick_symbol(scope, (struct wanted){kinds, VARYING, .accepts = can_point_to});
    if (!target)
        return NULL;
    struct symbol pointer = pointer_to(scope, target);
    const char *type = pointer_type(&pointer);
    const char *written = text("%s%s = %s;\n", type, pointer.name, address_in(scope, target, &pointer));
    if (percent(60)) {
        struct wanted wanted = {kinds, VARYING, .accepts = suits_pointer, .context = &pointer};
        const char *address = address_in(scope, pick_symbol(scope, wanted), &pointer);
        const char *test = condition(scope, random_variation(pointer.varies), 1);
        append(&written, "%s", removable(text("if (%s) %s = %s;\n", test, pointer.name, address)));
    }
    add_pointer(scope, pointer);
    return removable(written);
}

static bool has_plain_bytes(const struct symbol *symbol, const void *unused)
{
    return can_point_to(symbol, unused) && !is_real(symbol->type.scalar) && symbol->type.lanes != 3 &&
           symbol->stride <= 1;
}

const char *byte_view_declaration(struct scope *scope)
{
    const struct symbol *target =
        pick_symbol(scope, (struct wanted){SYMBOL_VALUE | SYMBOL_ARRAY, VARYING, .accepts = has_plain_bytes});
    if (!target)
        return NULL;
    struct symbol view = pointer_to(scope, target);
    const char *address = address_in(scope, target, &view);
    const char *same_space = pointer_type(&view);
    view.kind = SYMBOL_ARRAY;
    view.length = (view.length ? view.length : 1) * (unsigned)type_size(view.type);
    view.stride = 1;
    view.type = SCALAR_TYPE(UCHAR);
    add_pointer(scope, view);
    return removable(
        text("%s%s = (%s)(%s)%s;\n", pointer_type(&view), view.name, pointer_type(&view), same_space, address));
}

const char *misaligned_access(struct scope *scope)
{
    const char *written = scope->generator->is_for_cpu ? byte_view_declaration(scope) : NULL;
    const struct symbol *bytes = scope->symbols;
    struct symbol word = *bytes;
    word.type = SCALAR_TYPE(ONE_OF(enum scalar, USHORT, UINT, UINT, ULONG));
    unsigned size = scalar_size(word.type.scalar);
    if (!written || bytes->length < size)
        return written;
    for (unsigned i = between(1, 2); i > 0; i--) {
        const char *start = element(bytes, subscript(scope, VARYING, bytes->length - size + 1));
        const char *accessed = text("(*(%s)&%s)", pointer_type(&word), start);
        append(&written, "%s",
               removable(bytes->writable && percent(50)
                             ? text("%s = %s;\n", accessed, random_value(scope, word.type, VARYING))
                             : digest(accessed, word.type)));
    }
    return written;
}

/* The index hangs over one end of the array, so idle lanes hold addresses that must not be touched. */
const char *bounds_checked_access(struct scope *scope)
{
    const struct symbol *array = pick_symbol(scope, (struct wanted){SYMBOL_ARRAY | SYMBOL_TILE, .within = VARYING});
    if (!array)
        return NULL;
    struct index index = random_index(scope, VARYING);
    wide overhang = between(1, 9);
    index = offset_index(index, percent(60) ? -index.low - overhang : array->length - 1 - index.high + overhang);
    const char *name = fresh_name(scope, "i");
    const char *declaration = declare_index(scope, name, index, VARYING);

    const char *accessed = element(array, name);
    const char *access = array->writable && array->varies == VARYING && percent(50)
                             ? text("%s = %s;\n", accessed, random_value(scope, array->type, VARYING))
                             : digest(accessed, array->type);
    return removable(text("%s;\nif (%s >= 0 && %s < %u) {\n%s}\n", declaration, name, name, array->length, access));
}

static bool has_neighbours(const struct symbol *array, const void *unused)
{
    (void)unused;
    return array->space != SPACE_PRIVATE && array->length > 1 && array->stride == 1;
}

static const char *read_or_write(const struct scope *scope, const struct symbol *array, const char *index,
                                 unsigned percent_writes)
{
    const char *accessed = element(array, index);
    if (!array->writable || array->varies != VARYING || !percent(percent_writes))
        return removable(digest(accessed, array->type));
    const char *update = is_signed(array->type.scalar) ? "^=" : "+=";
    return removable(
        text("%s %s %s;\n", accessed, percent(30) ? update : "=", expression(scope, array->type, VARYING, below(2))));
}

/* One element after another, in a loop or written out, and perhaps with other accesses among them. */
const char *neighbouring_accesses(struct scope *scope)
{
    struct wanted wanted = {SYMBOL_ARRAY, VARYING, .writable = percent(50), .accepts = has_neighbours};
    const struct symbol *array = pick_symbol(scope, wanted);
    if (!array)
        return NULL;
    unsigned count = between(2, array->length < 20 ? array->length : 20), writes = ONE_OF(unsigned, 0, 60, 100, 100);
    const char *type = ONE_OF(const char *, "int", "uint", "long"), *first = fresh_name(scope, "i");
    const char *written = text("%s %s = %s;\n", type, first, subscript(scope, VARYING, array->length - count + 1));
    bool backwards = percent(25);
    if (percent(40)) {
        const char *i = fresh_name(scope, "i"), *end = subscript(scope, percent(70) ? UNIFORM : VARYING, count + 1);
        const char *index = backwards ? text("(%s + %u - %s)", first, count - 1, i) : text("(%s + %s)", first, i);
        return removable(text("%sfor (%s %s = 0; %s < %s; %s++) {\n%s}\n", written, type, i, i, end, i,
                              read_or_write(scope, array, index, writes)));
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned offset = percent(10) ? below(count) : i;
        const char *index = text("(%s + %u)", first, backwards ? count - 1 - offset : offset);
        append(&written, "%s", read_or_write(scope, array, index, writes));
    }
    return removable(written);
}

const char *guarded_access(struct scope *scope)
{
    const struct symbol *guarded = pick_symbol(scope, (struct wanted){SYMBOL_GUARDED, .within = VARYING});
    if (!guarded)
        return NULL;
    struct scope inner = nested_scope(scope);
    struct symbol array = *guarded;
    array.kind = SYMBOL_ARRAY;
    inner.control = VARYING;
    const char *store = assignment_to(&inner, add_symbol(&inner, array));
    return removable(text("if (%s) {\n%s%s}\n", guarded->guard, store, statements(&inner, below(2))));
}

struct symbol as_counters(struct symbol elements)
{
    elements.kind = SYMBOL_COUNTERS;
    elements.operation = ONE_OF(const char *, "add", "sub", "min", "max", "and", "or", "xor");
    if (elements.length > 1 && percent(35)) {
        elements.operation = "inc";
        elements.stride = 2;
        elements.length /= 2;
    }
    return elements;
}

/* Who draws which ticket is open, but the sum of their squares, in the next element, is not. */
static const char *draw_ticket(const struct scope *scope, const char *counter)
{
    const char *ticket = fresh_name(scope, "ticket");
    return text("uint %s = atomic_inc(&%s);\natomic_add(&%s + 1, %s * %s);\n", ticket, counter, counter, ticket,
                ticket);
}

const char *commutative_atomic(struct scope *scope)
{
    const struct symbol *counters = pick_symbol(scope, (struct wanted){SYMBOL_COUNTERS, .within = VARYING});
    if (!counters)
        return NULL;
    const char *counter = place(scope, counters, VARYING);
    if (strcmp(counters->operation, "inc") == 0)
        return removable(draw_ticket(scope, render(counter)));
    return removable(
        text("atomic_%s(&%s, %s);\n", counters->operation, counter, random_value(scope, counters->type, VARYING)));
}

static bool holds_shared_floats(const struct symbol *array, const void *unused)
{
    (void)unused;
    return (array->space == SPACE_GLOBAL || array->space == SPACE_LOCAL) && same_type(array->type, SCALAR_TYPE(FLOAT));
}

/* On a work-item's own memory, since reals round differently in another order. */
const char *sum_by_exchange(struct scope *scope)
{
    const struct symbol *array =
        pick_symbol(scope, (struct wanted){SYMBOL_ARRAY, VARYING, .writable = true, .accepts = holds_shared_floats});
    if (!array)
        return NULL;
    const char *type = array->space == SPACE_GLOBAL ? "volatile global uint *" : "volatile local uint *";
    const char *target = place(scope, array, VARYING), *value = random_value(scope, array->type, VARYING);
    const char *sum = percent(50) ? "as_float(old) - addend" : "addend + as_float(old)";
    return removable(text("{\n%sword = (%s)&%s;\nfloat addend = %s;\nuint old, seen = 0;\ndo {\nold = %s;\n"
                          "seen = atomic_cmpxchg(word, old, as_uint(%s));\n} while (seen != old);\n%s}\n",
                          type, type, target, value, percent(50) ? "*word" : "seen", sum,
                          digest("as_float(seen)", array->type)));
}

static bool allows_atomics(const struct symbol *array, const void *unused)
{
    (void)unused;
    return (array->space == SPACE_GLOBAL || array->space == SPACE_LOCAL) &&
           (same_type(array->type, SCALAR_TYPE(INT)) || same_type(array->type, SCALAR_TYPE(UINT)));
}

/* Only on a work-item's own memory is the result of an atomic operation the same on every run. */
const char *atomic_with_result(struct scope *scope)
{
    const struct symbol *array =
        pick_symbol(scope, (struct wanted){SYMBOL_ARRAY, VARYING, .writable = true, .accepts = allows_atomics});
    if (!array)
        return NULL;
    const char *target = place(scope, array, VARYING);
    const char *value = random_value(scope, array->type, VARYING);
    if (percent(25))
        return removable(text("h ^= atomic_cmpxchg(&%s, %s, %s);\n", target, place(scope, array, VARYING), value));
    return removable(text("h ^= atomic_%s(&%s, %s);\n", ONE_OF(const char *, "add", "xchg", "max"), target, value));
}
