#include "os/clock.h"

#include <time.h>

#define NANOSECONDS_PER_SECOND 1000000000U

static uint64_t to_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return to_nanoseconds(now);
}

uint64_t clock_resolution_nanoseconds(void)
{
    struct timespec resolution;
    clock_getres(CLOCK_MONOTONIC, &resolution);
#ifdef __aarch64__
    /* Linux answers 1, though the counter behind the clock may tick only every 50 ns. */
    uint64_t hertz;
    __asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
    if (hertz && to_nanoseconds(resolution) * hertz < NANOSECONDS_PER_SECOND)
        return (NANOSECONDS_PER_SECOND + hertz - 1) / hertz;
#endif
    return to_nanoseconds(resolution);
}

uint64_t clock_calendar_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return to_nanoseconds(now);
}

void clock_sleep(uint64_t nanoseconds)
{
    nanosleep(&(struct timespec){(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                                 (long)(nanoseconds % NANOSECONDS_PER_SECOND)},
              NULL);
}
