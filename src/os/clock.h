#ifndef CLARION_OS_CLOCK_H
#define CLARION_OS_CLOCK_H

#include <stdint.h>

/* A clock that never goes back. Profiling and the OpenCL timers read it too. */
uint64_t clock_nanoseconds(void);
uint64_t clock_resolution_nanoseconds(void);

/* Since 1970, on the clock that dates files. */
uint64_t clock_calendar_nanoseconds(void);

/* A signal may end it early. */
void clock_sleep(uint64_t nanoseconds);

#endif
