/* Waiting for other threads, where a few microseconds matter. */
#ifndef CLARION_UTIL_LOCK_H
#define CLARION_UTIL_LOCK_H

#include "os/futex.h"

#include <stdatomic.h>

/* One step of a loop that waits without sleeping. */
static inline void spin_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb"); /* yield takes no time on a core that has one thread */
#endif
}

/* For short sections. It spins for longer than a mutex does, since sleeping costs more than most commands.
 * Zeros are an open lock. */
struct lock {
    _Atomic int state;
};

void lock_acquire(struct lock *lock);
void lock_release(struct lock *lock);

#endif
