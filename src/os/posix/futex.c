#include "os/futex.h"

#include <errno.h>
#include <linux/futex.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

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
