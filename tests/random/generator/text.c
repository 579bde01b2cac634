#include "text.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct allocation {
    struct allocation *next;
    max_align_t contents[];
};

static struct allocation *pool;

void *pool_allocate(size_t size)
{
    struct allocation *allocation = calloc(1, sizeof *allocation + size);
    if (!allocation)
        errx(EXIT_FAILURE, "out of memory");
    allocation->next = pool;
    pool = allocation;
    return allocation->contents;
}

void release_pool(void)
{
    while (pool) {
        struct allocation *next = pool->next;
        free(pool);
        pool = next;
    }
}

static const char *format_after(const char *start, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);
    char *result = pool_allocate(strlen(start) + size);
    vsnprintf(stpcpy(result, start), size, format, arguments);
    return result;
}

const char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *result = format_after("", format, arguments);
    va_end(arguments);
    return result;
}

void append(const char **start, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *start = format_after(*start, format, arguments);
    va_end(arguments);
}

const char *sealed_part(const char *body, const char *simplest)
{
    return text("%c%s%c%s%c", MARK_SEALED, simplest, MARK_BODY, body, MARK_END);
}

const char *open_part(const char *body, const char *simplest)
{
    return text("%c%s%c%s%c", MARK_OPEN, simplest, MARK_BODY, body, MARK_END);
}

const char *render(const char *marked)
{
    char *rendered = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&rendered, &size);
    int depth = 0;
    char previous = '\n';
    for (const char *at = marked; *at; at++) {
        if (*at == MARK_SEALED || *at == MARK_OPEN)
            at = strchr(at, MARK_BODY);
        if (*at == MARK_BODY || *at == MARK_END)
            continue;
        depth -= *at == '}';
        if (previous == '\n' && *at != '\n')
            fprintf(stream, "%*s", 4 * depth, "");
        depth += *at == '{';
        fputc(*at, stream);
        previous = *at;
    }
    fclose(stream);
    const char *result = text("%s", rendered);
    free(rendered);
    return result;
}
