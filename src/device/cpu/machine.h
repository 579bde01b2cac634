/* What the processor can do, and how much of the machine this process may use. */
#ifndef CLARION_DEVICE_CPU_MACHINE_H
#define CLARION_DEVICE_CPU_MACHINE_H

#include "abi/cpu_level.h"

#include <sched.h>
#include <stddef.h>
#include <stdint.h>

#define CACHE_LINE 64

/* The highest that both the processor and the system support. */
enum cpu_level processor_level(void);

void processor_name(char *name, size_t size);

/* Its family, model and stepping. */
uint32_t processor_signature(void);

unsigned processor_megahertz(void);

/* Of the last level. */
size_t processor_cache_size(void);

struct allowance {
    cpu_set_t cores;
    unsigned core_count; /* fewer than there are in the set, under a quota */
    size_t memory;
};

/* From the affinity mask, and the limits of the process's control group and of those above it. */
struct allowance machine_allowance(void);

#endif
