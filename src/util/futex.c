#include "util/futex.h"

#include <errno.h>
#include <linux/futex.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { OPEN, TAKEN, TAKEN_WITH_SLEEPERS };

#define LOCK_SPINS 400

static void futex(_Atomic int *word, int operation, int value, const struct timespec *limit)
{
    int saved_errno = errno;
    syscall(SYS_futex, word, operation, value, limit);
    errno = saved_errno;
}

void futex_wait(_Atomic int *word, int expected)
{
    futex(word, FUTEX_WAIT_PRIVATE, expected, NULL);
}

void futex_wait_for(_Atomic int *word, int expected, long nanoseconds)
{
    futex(word, FUTEX_WAIT_PRIVATE, expected, &(struct timespec){.tv_nsec = nanoseconds});
}

void futex_wake(_Atomic int *word, int thread_count)
{
    futex(word, FUTEX_WAKE_PRIVATE, thread_count, NULL);
}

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
