#include "device/cpu/in_order.h"

#include "util/numbers.h"

#include <stdatomic.h>

/* Small groups are taken several at a time, but not so that one thread gets all of those which must run together. */
#define ITEMS_PER_CHUNK 256
#define LEAST_CHUNKS_PER_THREAD 32

struct line {
    _Atomic size_t next;
    size_t count, step;
    pool_chunk *chunk;
    void *data;
};

static void take_from_line(void *data, size_t first_seat, size_t end_seat)
{
    (void)first_seat, (void)end_seat;
    struct line *line = data;
    for (size_t first; (first = atomic_fetch_add(&line->next, line->step)) < line->count;)
        line->chunk(line->data, first, min_size(first + line->step, line->count));
}

void run_groups_in_order(struct pool *pool, const struct work *work, const struct launch *range, pool_chunk *chunk,
                         void *data)
{
    size_t count = size_product(range->group_count), threads = min_size(pool_size(pool), count);
    size_t step =
        min_size(ITEMS_PER_CHUNK / size_product(range->local_size), count / threads / LEAST_CHUNKS_PER_THREAD);
    struct line line = {.count = count, .step = max_size(step, 1), .chunk = chunk, .data = data};
    pool_run(pool, work, threads, 1, take_from_line, &line);
}
