/* A range of items that several threads share. Each takes a seat, works through that seat's part of the range, and then
 * steals from the others' parts. The pool's lock guards the seats. */
#ifndef CLARION_DEVICE_CPU_SHARED_RANGE_H
#define CLARION_DEVICE_CPU_SHARED_RANGE_H

#include "device/cpu/pool.h"
#include "os/machine.h"

#include <stdalign.h>

/* Counted in grains. */
struct range_part {
    alignas(CACHE_LINE) _Atomic size_t next;
    size_t end;
    bool is_taken;
};

struct shared_range {
    struct shared_range *next;
    const struct work *work;
    pool_chunk *chunk;
    void *data;
    size_t count, grain;
    size_t largest_chunk; /* in grains */
    unsigned seat_count, free_seats;
    _Atomic int guests; /* seated threads other than the owner, and whether the owner sleeps */
    struct range_part parts[];
};

/* NULL when out of memory; free it with free. There must be a grain for each seat. */
struct shared_range *shared_range_create(unsigned seat_count, size_t count, size_t grain, pool_chunk *chunk,
                                         void *data);

/* One must be free. */
unsigned shared_range_take_seat(struct shared_range *range, bool is_guest);

/* Returns when no item is left to start. */
void shared_range_work(struct shared_range *range, unsigned seat);

/* A guest's last use of the range. */
void shared_range_leave(struct shared_range *range);

/* For the owner, once nobody can take a seat any more. */
void shared_range_wait_for_guests(struct shared_range *range);

#endif
