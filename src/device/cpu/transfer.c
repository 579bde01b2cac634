/* The items that the pool shares out are the region's bytes, numbered row after row. */
#include "device/cpu/transfer.h"

#include "util/numbers.h"

#include <string.h>

/* A multiple of every pattern's size, so that each chunk of a fill starts with the pattern's first byte. */
#define GRAIN (256 * KIB)

/* The part of one row that lies in a chunk. */
struct span {
    size_t column, row, slice, size;
};

static struct span first_span(const struct region *region, size_t first, size_t end)
{
    size_t column = first % region->row_bytes, rows = first / region->row_bytes;
    return (struct span){column, rows % region->rows, rows / region->rows,
                         min_size(region->row_bytes - column, end - first)};
}

static struct span next_span(const struct region *region, struct span span, size_t bytes_left)
{
    bool ends_slice = span.row + 1 == region->rows;
    return (struct span){0, ends_slice ? 0 : span.row + 1, span.slice + ends_slice,
                         min_size(region->row_bytes, bytes_left)};
}

static char *span_start(const struct placement *placement, struct span span)
{
    return byte_at(placement, span.column, span.row, span.slice);
}

static void copy_chunk(void *data, size_t first, size_t end)
{
    const struct copy_work *copy = data;
    for (struct span span = first_span(&copy->region, first, end); span.size;) {
        char *to = span_start(&copy->to, span);
        const char *from = span_start(&copy->from, span);
        if (to != from) /* reading a CL_MEM_USE_HOST_PTR buffer into its own memory is usual */
            memmove(to, from, span.size);
        first += span.size;
        span = next_span(&copy->region, span, end - first);
    }
}

void run_copy(struct pool *pool, const struct work *work)
{
    struct copy_work *copy = work->details;
    size_t size = region_size(&copy->region);
    if (!has_gaps(&copy->to, &copy->region) && !has_gaps(&copy->from, &copy->region))
        copy->region = (struct region){size, 1, 1};
    if (size)
        pool_run(pool, work, size, GRAIN, copy_chunk, copy);
}

/* The pattern has been repeated to fill its array. */
static void fill_bytes(char *to, size_t size, const struct fill_work *fill)
{
    if (fill->pattern_size == 1) {
        memset(to, fill->pattern[0], size);
        return;
    }
    char block[MAX_PATTERN_SIZE]; /* a copy that stores cannot change, and so can stay in registers */
    memcpy(block, fill->pattern, sizeof block);
    for (; size >= sizeof block; size -= sizeof block, to += sizeof block)
        memcpy(to, block, sizeof block);
    memcpy(to, fill->pattern, size);
}

static void fill_chunk(void *data, size_t first, size_t end)
{
    const struct fill_work *fill = data;
    for (struct span span = first_span(&fill->region, first, end); span.size;) {
        fill_bytes(span_start(&fill->to, span), span.size, fill);
        first += span.size;
        span = next_span(&fill->region, span, end - first);
    }
}

void run_fill(struct pool *pool, const struct work *work)
{
    struct fill_work *fill = work->details;
    for (size_t filled = fill->pattern_size; filled < MAX_PATTERN_SIZE; filled *= 2)
        memcpy(fill->pattern + filled, fill->pattern, filled);
    if (!memcmp(fill->pattern, fill->pattern + 1, fill->pattern_size - 1))
        fill->pattern_size = 1;
    size_t size = region_size(&fill->region);
    if (!has_gaps(&fill->to, &fill->region))
        fill->region = (struct region){size, 1, 1};
    if (size)
        pool_run(pool, work, size, GRAIN, fill_chunk, fill);
}
