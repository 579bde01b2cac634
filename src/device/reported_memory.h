#ifndef CLARION_DEVICE_REPORTED_MEMORY_H
#define CLARION_DEVICE_REPORTED_MEMORY_H

#include "util/environment.h"
#include "util/numbers.h"

/* The global memory that a device reports, which the user may lower for programs that size their work by it. */
static inline size_t reported_memory(size_t available)
{
    const size_t least_megabytes = 64, megabytes = available / MIB;
    return environment_number("CLARION_MEMORY_MEGABYTES", least_megabytes, megabytes, megabytes) * MIB;
}

#endif
