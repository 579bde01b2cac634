#include "util/clock.h"

#include <time.h>

static uint64_t to_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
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
    return to_nanoseconds(resolution);
}
