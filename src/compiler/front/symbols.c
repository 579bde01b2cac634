#include "compiler/front/symbols.h"

#include "compiler/support/ir.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Reads the part of the Itanium C++ ABI's mangling that OpenCL C uses. Each function returns null on anything else. */
struct reader {
    const char *next;
    text_list substitutions;
};

static const char *const scalar_types[][2] = {
    {"v", "void"}, {"b", "bool"}, {"c", "char"}, {"a", "char"},  {"h", "uchar"}, {"s", "short"},  {"t", "ushort"},
    {"i", "int"},  {"j", "uint"}, {"l", "long"}, {"m", "ulong"}, {"f", "float"}, {"d", "double"}, {"Dh", "half"},
};

static const char *const qualifiers[][2] = {
    {"U3AS1", "global "}, {"U3AS2", "constant "}, {"U3AS3", "local "}, {"U3AS4", "generic "},
    {"r", "restrict "},   {"V", "volatile "},     {"K", "const "},
};

static bool accept(struct reader *reader, const char *text)
{
    if (!starts_with(reader->next, text))
        return false;
    reader->next += strlen(text);
    return true;
}

static unsigned long read_number(struct reader *reader, int base)
{
    char *end;
    unsigned long number = strtoul(reader->next, &end, base);
    reader->next = end;
    return number;
}

static const char *read_name(struct reader *reader)
{
    size_t length = read_number(reader, 10);
    if (!length || length > strlen(reader->next))
        return NULL;
    reader->next += length;
    return arena_format("%.*s", (int)length, reader->next - length);
}

static const char *read_substitution(struct reader *reader)
{
    unsigned long index = *reader->next == '_' ? 0 : read_number(reader, 36) + 1;
    return accept(reader, "_") && index < reader->substitutions.count ? reader->substitutions.items[index] : NULL;
}

static const char *read_type(struct reader *reader);

static const char *read_wrapped_type(struct reader *reader, const char *prefix, const char *suffix)
{
    const char *inner = read_type(reader);
    return inner ? arena_format("%s%s%s", prefix, inner, suffix) : NULL;
}

static const char *read_compound_type(struct reader *reader)
{
    if (accept(reader, "P"))
        return read_wrapped_type(reader, "", " *");
    if (accept(reader, "U7_Atomic"))
        return read_wrapped_type(reader, "atomic_", "");
    if (accept(reader, "Dv")) {
        const char *count = arena_format("%lu", read_number(reader, 10));
        return accept(reader, "_") ? read_wrapped_type(reader, "", count) : NULL;
    }
    const char *prefix = "";
    for (unsigned i = 0; i < COUNT_OF(qualifiers); i++)
        if (accept(reader, qualifiers[i][0]))
            prefix = arena_format("%s%s", prefix, qualifiers[i][1]);
    if (*prefix)
        return read_wrapped_type(reader, prefix, "");
    const char *name = isdigit((unsigned char)*reader->next) ? read_name(reader) : NULL;
    return name && starts_with(name, "ocl_") ? name + strlen("ocl_") : name;
}

static const char *read_type(struct reader *reader)
{
    for (unsigned i = 0; i < COUNT_OF(scalar_types); i++)
        if (accept(reader, scalar_types[i][0]))
            return scalar_types[i][1];
    if (accept(reader, "S"))
        return read_substitution(reader);
    const char *type = read_compound_type(reader);
    PUSH(reader->substitutions, type);
    return type;
}

static const char *read_function_name(struct reader *reader)
{
    if (!accept(reader, "_Z"))
        return NULL;
    accept(reader, "L"); /* static */
    return read_name(reader);
}

const char *source_name(const char *symbol)
{
    const char *name = read_function_name(&(struct reader){.next = symbol});
    return name ? name : symbol;
}

text_list parameter_types(const char *symbol)
{
    struct reader reader = {.next = symbol};
    text_list types = {0};
    if (!read_function_name(&reader))
        return types;
    while (*reader.next) {
        const char *type = read_type(&reader);
        if (!type)
            return (text_list){0};
        PUSH(types, type);
    }
    return types;
}

const char *demangle(const char *symbol)
{
    text_list types = parameter_types(symbol);
    if (!types.count)
        return symbol;
    const char *list = types.items[0];
    for (unsigned i = 1; i < types.count; i++)
        list = arena_format("%s, %s", list, types.items[i]);
    return arena_format("%s(%s)", source_name(symbol), list);
}

/* The length of a type's outermost layer: a pointer, qualifiers, a vector or a name. 0 for a scalar. */
static size_t outer_length(const char *type)
{
    if (isdigit((unsigned char)*type))
        return strlen(type);
    if (starts_with(type, "Dv"))
        return strcspn(type, "_") + 1;
    if (*type == 'P')
        return 1;
    size_t space = *type == 'U' ? strlen("U3AS1") : 0;
    return space + strspn(type + space, "VK");
}

/* A type that has appeared before is written as a reference to it. */
static const char *compress(text_list *seen, const char *type)
{
    size_t outer = outer_length(type);
    if (!outer)
        return type;
    for (unsigned i = 0; i < seen->count; i++)
        if (!strcmp(seen->items[i], type))
            return i ? arena_format("S%u_", i - 1) : "S_";
    const char *text = arena_format("%.*s%s", (int)outer, type, compress(seen, type + outer));
    PUSH(*seen, type);
    return text;
}

const char *mangle(const char *name, text_list types)
{
    text_list seen = {0};
    const char *symbol = arena_format("_Z%zu%s%s", strlen(name), name, types.count ? "" : "v");
    FOR_EACH (type, types)
        symbol = arena_format("%s%s", symbol, compress(&seen, *type));
    return symbol;
}
