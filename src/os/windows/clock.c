#include "os/clock.h"

#include "os/windows/files.h"
#include "util/numbers.h"

#include <windows.h>

#define NANOSECONDS_PER_SECOND 1000000000U
#define NANOSECONDS_PER_MILLISECOND 1000000U
#define HIGH_RESOLUTION_TIMER 2 /* mingw-w64 10 lacks the system's name for it. */

static uint64_t ticks_per_second(void)
{
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)frequency.QuadPart;
}

uint64_t clock_nanoseconds(void)
{
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    uint64_t ticks = (uint64_t)now.QuadPart, frequency = ticks_per_second();
    return ticks / frequency * NANOSECONDS_PER_SECOND + ticks % frequency * NANOSECONDS_PER_SECOND / frequency;
}

uint64_t clock_resolution_nanoseconds(void)
{
    return divide_up(NANOSECONDS_PER_SECOND, ticks_per_second());
}

uint64_t clock_calendar_nanoseconds(void)
{
    FILETIME now;
    /* Not the precise clock, which runs ahead of the one that dates files. */
    GetSystemTimeAsFileTime(&now);
    return calendar_nanoseconds((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

/* Sleep alone would round up to the scheduler's tick, of 16 ms. */
void clock_sleep(uint64_t nanoseconds)
{
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION_TIMER, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(int64_t)divide_up(nanoseconds, NANOSECONDS_PER_SYSTEM_UNIT)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)divide_up(nanoseconds, NANOSECONDS_PER_MILLISECOND));
    if (timer)
        CloseHandle(timer);
}
