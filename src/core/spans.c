#include "core/spans.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 4

bool spans_init(struct spans *spans, size_t size, uint32_t places)
{
    *spans = (struct spans){malloc(FIRST_CAPACITY * sizeof *spans->list), 1, FIRST_CAPACITY};
    if (spans->list)
        spans->list[0] = (struct span){size, places};
    return spans->list != NULL;
}

const struct span *spans_find(const struct spans *spans, size_t byte)
{
    size_t low = 0, high = spans->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans->list[middle].end <= byte)
            low = middle + 1;
        else
            high = middle;
    }
    return &spans->list[low];
}

static bool make_room_for_two(struct spans *spans)
{
    if (spans->count + 2 <= spans->capacity)
        return true;
    struct span *list = realloc(spans->list, 2 * spans->capacity * sizeof *list);
    if (list)
        *spans = (struct spans){list, spans->count, 2 * spans->capacity};
    return list != NULL;
}

/* Ends the span at this byte, and makes the rest of it the next one. */
static void split(struct spans *spans, size_t index, size_t end)
{
    memmove(&spans->list[index + 1], &spans->list[index], (spans->count++ - index) * sizeof *spans->list);
    spans->list[index].end = end;
}

static void join_if_equal_to_next(struct spans *spans, size_t index)
{
    if (index + 1 < spans->count && spans->list[index].places == spans->list[index + 1].places)
        memmove(&spans->list[index], &spans->list[index + 1], (--spans->count - index) * sizeof *spans->list);
}

bool spans_set(struct spans *spans, size_t first, size_t end, uint32_t places)
{
    if (!make_room_for_two(spans))
        return false;
    size_t index = (size_t)(spans_find(spans, first) - spans->list);
    if (first > (index ? spans->list[index - 1].end : 0))
        split(spans, index++, first);
    if (end < spans->list[index].end)
        split(spans, index, end);
    spans->list[index].places = places;
    join_if_equal_to_next(spans, index);
    if (index)
        join_if_equal_to_next(spans, index - 1);
    return true;
}
