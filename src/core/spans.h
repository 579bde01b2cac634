/* A set of places for each byte of an object, stored as runs. */
#ifndef CLARION_CORE_SPANS_H
#define CLARION_CORE_SPANS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    size_t first, end;
    uint32_t places;
};

/* Neighbours differ in their places. */
struct spans {
    void *tree;
};

/* Both fail when out of memory. */
bool spans_init(struct spans *spans, size_t size, uint32_t places);

/* Changes a part of the span, from first up to end. The span may be gone afterwards. */
bool spans_set(struct spans *spans, struct span *span, size_t first, size_t end, uint32_t places);

/* The span that holds a byte, or NULL beyond the object. */
struct span *spans_find(const struct spans *spans, size_t byte);

void spans_free(struct spans *spans);

#endif
