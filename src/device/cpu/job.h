/* A range of items that several threads share. Each takes a seat, works through that seat's part of the range, and then
 * steals from the others' parts. The pool's lock guards the seats. */
#ifndef CLARION_DEVICE_CPU_JOB_H
#define CLARION_DEVICE_CPU_JOB_H

#include "device/cpu/pool.h"
#include "os/machine.h"

#include <stdalign.h>

/* Counted in grains. */
struct job_part {
    alignas(CACHE_LINE) _Atomic size_t next;
    size_t end;
    bool is_taken;
};

struct job {
    struct job *next;
    const struct work *work;
    pool_chunk *chunk;
    void *data;
    size_t count, grain;
    size_t largest_chunk; /* in grains */
    unsigned seat_count, free_seats;
    _Atomic int guests; /* seated threads other than the owner, and whether the owner sleeps */
    struct job_part parts[];
};

/* NULL when out of memory; free it with free. There must be a grain for each seat. */
struct job *job_create(unsigned seat_count, size_t count, size_t grain, pool_chunk *chunk, void *data);

/* One must be free. */
unsigned job_take_seat(struct job *job, bool is_guest);

/* Returns when no item is left to start. */
void job_work(struct job *job, unsigned seat);

/* A guest's last use of the job. */
void job_leave(struct job *job);

/* For the owner, once nobody can take a seat any more. */
void job_wait_for_guests(struct job *job);

#endif
