#include "compiler/support/arena.h"

#include "compiler/support/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 18, ALIGNMENT = 16 };

void *arena_allocate(size_t size)
{
    static char *next;
    static size_t left;
    size = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (size > left) {
        left = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        next = calloc(1, left);
        if (!next)
            fail("the compiler ran out of memory");
    }
    left -= size;
    next += size;
    return next - size;
}

char *arena_format(const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_allocate(size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

void *array_make_room(void *items, unsigned count, unsigned *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    void *larger = arena_allocate(*capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}
