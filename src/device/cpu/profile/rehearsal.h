/* Counts a launch's bytes and arithmetic by running it in code that counts, on this thread and in a mirror of memory.
 * So the launch itself has its usual code and results. */
#ifndef CLARION_DEVICE_CPU_REHEARSAL_H
#define CLARION_DEVICE_CPU_REHEARSAL_H

#include "abi/observer.h"
#include "device/launch.h"

/* It runs for at most this long, once it is compiled. A launch that would take longer is estimated from some groups. */
struct launch_counts rehearse(const struct launch_work *launch, uint64_t nanoseconds, bool lacks_data);

#endif
