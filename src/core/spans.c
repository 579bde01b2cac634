#include "core/spans.h"

#include "os/tree.h"

#include <stdlib.h>

/* Spans that overlap are equal, so that any byte finds its span. */
static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return (a->first >= b->end) - (a->end <= b->first);
}

static struct span *add(struct spans *spans, struct span model)
{
    struct span *span = malloc(sizeof *span);
    if (!span)
        return NULL;
    *span = model;
    if (tree_add(&spans->tree, span, compare_spans))
        return span;
    free(span);
    return NULL;
}

bool spans_init(struct spans *spans, size_t size, uint32_t places)
{
    spans->tree = NULL;
    return add(spans, (struct span){0, size, places}) != NULL;
}

struct span *spans_find(const struct spans *spans, size_t byte)
{
    return tree_find(&spans->tree, &(struct span){.first = byte, .end = byte + 1}, compare_spans);
}

/* Ends the span at this byte, and returns the rest of it. */
static struct span *split(struct spans *spans, struct span *span, size_t byte)
{
    size_t end = span->end;
    span->end = byte;
    struct span *rest = add(spans, (struct span){byte, end, span->places});
    if (!rest)
        span->end = end;
    return rest;
}

static void join_if_equal(struct spans *spans, struct span *left, struct span *right)
{
    if (!left || !right || left->places != right->places)
        return;
    tree_remove(&spans->tree, right, compare_spans);
    left->end = right->end;
    free(right);
}

bool spans_set(struct spans *spans, struct span *span, size_t first, size_t end, uint32_t places)
{
    bool keeps_start = first > span->first, keeps_end = end < span->end;
    if ((keeps_end && !split(spans, span, end)) || (keeps_start && !(span = split(spans, span, first))))
        return false;
    span->places = places;
    if (!keeps_end)
        join_if_equal(spans, span, spans_find(spans, end));
    if (!keeps_start && first)
        join_if_equal(spans, spans_find(spans, first - 1), span);
    return true;
}

void spans_free(struct spans *spans)
{
    tree_free(spans->tree, free);
}
