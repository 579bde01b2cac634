#include "os/futex.h"

#include "util/numbers.h"

#include <windows.h>

#define NANOSECONDS_PER_MILLISECOND 1000000

void futex_wait(_Atomic int *word, int expected)
{
    WaitOnAddress((void *)word, &expected, sizeof expected, INFINITE);
}

void futex_wait_for(_Atomic int *word, int expected, long nanoseconds)
{
    DWORD milliseconds = (DWORD)divide_up((size_t)nanoseconds, NANOSECONDS_PER_MILLISECOND);
    WaitOnAddress((void *)word, &expected, sizeof expected, milliseconds);
}

void futex_wake(_Atomic int *word, int thread_count)
{
    enum { MOST_WOKEN_SINGLY = 64 };
    if (thread_count > MOST_WOKEN_SINGLY)
        WakeByAddressAll((void *)word);
    else
        while (thread_count-- > 0)
            WakeByAddressSingle((void *)word);
}
