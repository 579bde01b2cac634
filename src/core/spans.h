/* A set of places for each byte of an object, stored as runs. */
#ifndef CLARION_CORE_SPANS_H
#define CLARION_CORE_SPANS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    size_t end; /* it starts where the one before ends */
    uint32_t places;
};

/* Neighbours differ in their places. */
struct spans {
    struct span *list;
    size_t count, capacity;
};

/* Both fail when out of memory. Free the list afterwards. */
bool spans_init(struct spans *spans, size_t size, uint32_t places);

/* The bytes from first up to end lie in one span. */
bool spans_set(struct spans *spans, size_t first, size_t end, uint32_t places);

/* The span that holds a byte. */
const struct span *spans_find(const struct spans *spans, size_t byte);

#endif
