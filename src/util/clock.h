#ifndef CLARION_UTIL_CLOCK_H
#define CLARION_UTIL_CLOCK_H

#include <stdint.h>

/* A clock that never goes back. Profiling and the OpenCL timers read it too. */
uint64_t clock_nanoseconds(void);
uint64_t clock_resolution_nanoseconds(void);

#endif
