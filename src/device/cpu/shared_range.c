#include "device/cpu/shared_range.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/thread.h"
#include "util/lock.h"
#include "util/numbers.h"

#include <stdlib.h>

/* Enough for thieves to even out parts of very different cost. Chunks shrink further towards the end of a part. */
#define CHUNKS_PER_PART 8

#define OWNER_SLEEPS (1 << 30)
#define OWNER_SPIN_NANOSECONDS 200000

struct shared_range *shared_range_create(unsigned seat_count, size_t count, size_t grain, pool_chunk *chunk, void *data)
{
    struct shared_range *range =
        os_aligned_allocate(CACHE_LINE, sizeof *range + seat_count * sizeof(struct range_part));
    if (!range)
        return NULL;
    size_t grains = divide_up(count, grain);
    *range = (struct shared_range){
        .chunk = chunk,
        .data = data,
        .count = count,
        .grain = grain,
        .largest_chunk = divide_up(grains, (size_t)seat_count * CHUNKS_PER_PART),
        .seat_count = seat_count,
        .free_seats = seat_count,
    };
    size_t first = 0;
    for (unsigned seat = 0; seat < seat_count; seat++) {
        size_t end = first + grains / seat_count + (seat < grains % seat_count);
        range->parts[seat] = (struct range_part){.next = first, .end = end};
        first = end;
    }
    return range;
}

unsigned shared_range_take_seat(struct shared_range *range, bool is_guest)
{
    /* The seat goes with the core, whose cache may still hold that part from the last launch. */
    unsigned seat = os_thread_core() % range->seat_count;
    while (range->parts[seat].is_taken)
        seat = (seat + 1) % range->seat_count;
    range->parts[seat].is_taken = true;
    range->free_seats--;
    if (is_guest)
        atomic_fetch_add(&range->guests, 1);
    return seat;
}

static void work_on_part(const struct shared_range *range, struct range_part *part)
{
    size_t first = atomic_load_explicit(&part->next, memory_order_relaxed);
    while (first < part->end) {
        size_t end = first + min_size(range->largest_chunk, divide_up(part->end - first, 3));
        if (!atomic_compare_exchange_weak(&part->next, &first, end))
            continue;
        range->chunk(range->data, first * range->grain, min_size(end * range->grain, range->count));
        first = end;
    }
}

void shared_range_work(struct shared_range *range, unsigned seat)
{
    for (unsigned i = 0; i < range->seat_count; i++)
        work_on_part(range, &range->parts[(seat + i) % range->seat_count]);
}

void shared_range_leave(struct shared_range *range)
{
    if (atomic_fetch_sub(&range->guests, 1) == (OWNER_SLEEPS | 1))
        futex_wake(&range->guests, 1);
}

void shared_range_wait_for_guests(struct shared_range *range)
{
    uint64_t deadline = clock_nanoseconds() + OWNER_SPIN_NANOSECONDS;
    while (atomic_load(&range->guests) && clock_nanoseconds() < deadline)
        spin_pause();
    atomic_fetch_or(&range->guests, OWNER_SLEEPS);
    for (int guests; (guests = atomic_load(&range->guests)) != OWNER_SLEEPS;)
        futex_wait(&range->guests, guests);
}
