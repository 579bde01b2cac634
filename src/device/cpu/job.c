#include "device/cpu/job.h"

#include "os/clock.h"
#include "os/thread.h"
#include "util/lock.h"
#include "util/numbers.h"

#include <stdlib.h>

/* Enough for thieves to even out parts of very different cost. Chunks shrink further towards the end of a part. */
#define CHUNKS_PER_PART 8

#define OWNER_SLEEPS (1 << 30)
#define OWNER_SPIN_NANOSECONDS 200000

struct job *job_create(unsigned seat_count, size_t count, size_t grain, pool_chunk *chunk, void *data)
{
    struct job *job = aligned_alloc(CACHE_LINE, sizeof *job + seat_count * sizeof(struct job_part));
    if (!job)
        return NULL;
    size_t grains = divide_up(count, grain);
    *job = (struct job){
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
        job->parts[seat] = (struct job_part){.next = first, .end = end};
        first = end;
    }
    return job;
}

unsigned job_take_seat(struct job *job, bool is_guest)
{
    /* The seat goes with the core, whose cache may still hold that part from the last launch. */
    unsigned seat = os_thread_core() % job->seat_count;
    while (job->parts[seat].is_taken)
        seat = (seat + 1) % job->seat_count;
    job->parts[seat].is_taken = true;
    job->free_seats--;
    if (is_guest)
        atomic_fetch_add(&job->guests, 1);
    return seat;
}

static void work_on_part(const struct job *job, struct job_part *part)
{
    size_t first = atomic_load_explicit(&part->next, memory_order_relaxed);
    while (first < part->end) {
        size_t end = first + min_size(job->largest_chunk, divide_up(part->end - first, 3));
        if (!atomic_compare_exchange_weak(&part->next, &first, end))
            continue;
        job->chunk(job->data, first * job->grain, min_size(end * job->grain, job->count));
        first = end;
    }
}

void job_work(struct job *job, unsigned seat)
{
    for (unsigned i = 0; i < job->seat_count; i++)
        work_on_part(job, &job->parts[(seat + i) % job->seat_count]);
}

void job_leave(struct job *job)
{
    if (atomic_fetch_sub(&job->guests, 1) == (OWNER_SLEEPS | 1))
        futex_wake(&job->guests, 1);
}

void job_wait_for_guests(struct job *job)
{
    uint64_t deadline = clock_nanoseconds() + OWNER_SPIN_NANOSECONDS;
    while (atomic_load(&job->guests) && clock_nanoseconds() < deadline)
        spin_pause();
    atomic_fetch_or(&job->guests, OWNER_SLEEPS);
    for (int guests; (guests = atomic_load(&job->guests)) != OWNER_SLEEPS;)
        futex_wait(&job->guests, guests);
}
