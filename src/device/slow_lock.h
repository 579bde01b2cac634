/* A lock to hold while the compiler runs. A fork cannot wait that long, so its child, where the holder does not exist,
 * takes the lock over. What the lock guards must therefore be whole at every moment. */
#ifndef CLARION_DEVICE_SLOW_LOCK_H
#define CLARION_DEVICE_SLOW_LOCK_H

#include <stdatomic.h>
#include <unistd.h>

/* Starts as zeros. */
struct slow_lock {
    _Atomic pid_t holder;
};

static inline void slow_lock_take(struct slow_lock *lock)
{
    pid_t self = getpid();
    while (atomic_exchange(&lock->holder, self) == self)
        usleep(500);
}

static inline void slow_lock_give(struct slow_lock *lock)
{
    atomic_store(&lock->holder, 0);
}

#endif
