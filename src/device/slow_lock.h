/* A lock to hold while the compiler runs. A fork cannot wait that long, so its child, where the holder does not exist,
 * takes the lock over. What the lock guards must therefore be whole at every moment. */
#ifndef CLARION_DEVICE_SLOW_LOCK_H
#define CLARION_DEVICE_SLOW_LOCK_H

#include "os/clock.h"
#include "os/process.h"

#include <stdatomic.h>

/* Starts as zeros. */
struct slow_lock {
    _Atomic uint32_t holder;
};

static inline void slow_lock_take(struct slow_lock *lock)
{
    uint32_t self = os_process_id();
    while (atomic_exchange(&lock->holder, self) == self)
        clock_sleep(500000);
}

static inline void slow_lock_give(struct slow_lock *lock)
{
    atomic_store(&lock->holder, 0);
}

#endif
