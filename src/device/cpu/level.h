/* Which instruction sets this machine can run. */
#ifndef CLARION_DEVICE_CPU_LEVEL_H
#define CLARION_DEVICE_CPU_LEVEL_H

#include "abi/cpu_level.h"

#include <stdbool.h>

#if defined(__x86_64__)
#define HOST_LEVELS X86_LEVELS
#define HOST_SUPPORTS(processor) __builtin_cpu_supports(processor)
#elif defined(__aarch64__)
#define HOST_LEVELS ARM_LEVELS
#define HOST_SUPPORTS(processor) true
#else
#error "The driver runs on x86-64 and aarch64. Elsewhere, configure with -DCLARION_COMMAND_ONLY=ON."
#endif

/* Whether both the processor and the system support it. */
static inline bool processor_has_level(enum cpu_level level)
{
#define SUPPORT_ROW(id, name, processor, lanes) [CPU_LEVEL_##id] = HOST_SUPPORTS(processor),
    const bool is_supported[CPU_LEVEL_COUNT] = {HOST_LEVELS(SUPPORT_ROW)};
    return is_supported[level];
}

/* The highest that it has. */
static inline enum cpu_level processor_level(void)
{
    enum cpu_level level = CPU_LEVEL_COUNT - 1;
    while (level > 0 && !processor_has_level(level))
        level--;
    return level;
}

#endif
