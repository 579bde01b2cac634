/* Sets of cores, and the one that the process was given. */
#ifndef CLARION_DEVICE_CPU_CORES_H
#define CLARION_DEVICE_CPU_CORES_H

#include <sched.h>
#include <stdbool.h>

/* The most that Linux can be built for. A cpu_set_t is too small, and the kernel refuses a mask that is. */
#define MAX_CORES 8192

struct cores {
    cpu_set_t sets[MAX_CORES / CPU_SETSIZE];
};

static inline void cores_add(struct cores *cores, size_t core)
{
    CPU_SET_S(core, sizeof *cores, cores->sets);
}

static inline bool cores_have(const struct cores *cores, size_t core)
{
    return CPU_ISSET_S(core, sizeof *cores, cores->sets);
}

static inline unsigned cores_count(const struct cores *cores)
{
    return (unsigned)CPU_COUNT_S(sizeof *cores, cores->sets);
}

void cores_of_process(struct cores *cores);

#endif
