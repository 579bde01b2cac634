/* How fast and large the processor is, and how much of the machine this process may use. */
#ifndef CLARION_DEVICE_CPU_MACHINE_H
#define CLARION_DEVICE_CPU_MACHINE_H

#include "device/cpu/cores.h"

#include <stddef.h>

#define CACHE_LINE 64

/* The start of a file of the kernel's, which is empty if there is no such file. */
const char *read_start(const char *path, char *text, size_t size);

unsigned processor_megahertz(void);

/* Of the last level. */
size_t processor_cache_size(void);

struct allowance {
    struct cores cores;
    unsigned core_count; /* fewer than there are in the set, under a quota */
    size_t memory;
};

/* From the affinity mask, and the limits of the process's control group and of those above it. */
struct allowance machine_allowance(void);

#endif
