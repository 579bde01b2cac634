/* SPIR 1.2 mangles qualifiers in another order, and images without their access. Nor does it count images, samplers and
 * events among the types that a later one may refer to. */
#include "compiler/front/symbols.h"
#include "compiler/spir/spir.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_TYPE = 8 };

struct reader {
    const char *next, *access;
    text_list substitutions;
};

static const char *const images[][2] = {
    {"image1d", "image1d"},
    {"image1darray", "image1d_array"},
    {"image1dbuffer", "image1d_buffer"},
    {"image2d", "image2d"},
    {"image2darray", "image2d_array"},
    {"image2ddepth", "image2d_depth"},
    {"image2darraydepth", "image2d_array_depth"},
    {"image3d", "image3d"},
};

static const char *take(struct reader *reader, size_t length)
{
    length = strnlen(reader->next, length);
    reader->next += length;
    return arena_format("%.*s", (int)length, reader->next - length);
}

static const char *read_name(struct reader *reader)
{
    const char *name = take(reader, strtoul(take(reader, strspn(reader->next, "0123456789")), NULL, 10));
    for (size_t i = 0; i < COUNT_OF(images); i++)
        if (!strcmp(name, arena_format("ocl_%s", images[i][0])))
            name = arena_format("ocl_%s_%s", images[i][1], reader->access);
    return arena_format("%zu%s", strlen(name), name);
}

static const char *read_substitution(struct reader *reader)
{
    const char *text = take(reader, strcspn(reader->next, "_") + 1);
    unsigned long index = text[1] == '_' ? 0 : strtoul(text + 1, NULL, 36) + 1;
    return index < reader->substitutions.count ? reader->substitutions.items[index] : NULL;
}

static const char *read_qualifiers(struct reader *reader)
{
    const char *before = take(reader, strspn(reader->next, "VK"));
    const char *space = starts_with(reader->next, "U3AS") ? take(reader, strlen("U3AS1")) : "";
    return arena_format("%s%s%s", space, before, take(reader, strspn(reader->next, "VK")));
}

/* Without substitutions. */
static const char *read_type(struct reader *reader, unsigned depth)
{
    if (isdigit((unsigned char)*reader->next))
        return read_name(reader);
    if (*reader->next == 'S')
        return read_substitution(reader);
    if (islower((unsigned char)*reader->next) || starts_with(reader->next, "Dh"))
        return take(reader, *reader->next == 'D' ? 2 : 1);
    const char *outer = *reader->next == 'P' ? take(reader, 1) : read_qualifiers(reader);
    if (!*outer && starts_with(reader->next, "Dv"))
        outer = take(reader, strcspn(reader->next, "_") + 1);
    const char *inner = *outer && depth < DEEPEST_TYPE ? read_type(reader, depth + 1) : NULL;
    if (!inner)
        return NULL;
    PUSH(reader->substitutions, arena_format("%s%s", outer, inner));
    return reader->substitutions.items[reader->substitutions.count - 1];
}

/* The aligned load and stores of a single half were the same as the plain ones, and are gone. */
static const char *modern_name(const char *name)
{
    const char *rest = strstr(name, "a_half");
    return rest && !isdigit((unsigned char)rest[strlen("a_half")])
               ? arena_format("%.*s%s", (int)(rest - name), name, rest + 1)
               : name;
}

const char *modern_symbol(const char *symbol)
{
    const char *name = source_name(symbol);
    if (name == symbol)
        return NULL;
    struct reader reader = {.next = strstr(symbol, name) + strlen(name),
                            .access = starts_with(name, "write_") ? "wo" : "ro"};
    text_list types = {0};
    while (*reader.next) {
        PUSH(types, read_type(&reader, 0));
        if (!types.items[types.count - 1])
            return NULL;
    }
    return mangle(modern_name(name), types);
}
