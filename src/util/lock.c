#include "util/lock.h"

enum { OPEN, TAKEN, TAKEN_WITH_SLEEPERS };

#define LOCK_SPINS 400

void lock_acquire(struct lock *lock)
{
    for (int spins = 0; spins < LOCK_SPINS; spins++) {
        int state = atomic_load_explicit(&lock->state, memory_order_relaxed);
        if (state == OPEN && atomic_compare_exchange_weak(&lock->state, &state, TAKEN))
            return;
        spin_pause();
    }
    while (atomic_exchange(&lock->state, TAKEN_WITH_SLEEPERS) != OPEN)
        futex_wait(&lock->state, TAKEN_WITH_SLEEPERS);
}

void lock_release(struct lock *lock)
{
    if (atomic_exchange(&lock->state, OPEN) == TAKEN_WITH_SLEEPERS)
        futex_wake(&lock->state, 1);
}
