/* How fast and large the processor is, and how much of the machine this process may use. */
#ifndef CLARION_OS_MACHINE_H
#define CLARION_OS_MACHINE_H

#include "os/cores.h"

#include <stddef.h>

#define CACHE_LINE 64

/* ARM's MIDR register of the first core, or 0. */
uint32_t os_arm_signature(void);

unsigned os_processor_megahertz(void);

/* Of the last level. */
size_t os_processor_cache_size(void);

struct allowance {
    struct cores cores;
    unsigned core_count; /* fewer than there are in the set, under a quota */
    size_t memory;
};

/* From the affinity mask, and the limits of the process's control group and of those above it. */
struct allowance os_allowance(void);

#endif
