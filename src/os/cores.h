/* Sets of cores. */
#ifndef CLARION_OS_CORES_H
#define CLARION_OS_CORES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most that Linux can be built for. It refuses a mask that is too small for the machine. */
#define MAX_CORES 8192
#define CORES_IN_WORD 64

struct cores {
    uint64_t words[MAX_CORES / CORES_IN_WORD];
};

static inline void cores_add(struct cores *cores, size_t core)
{
    if (core < MAX_CORES)
        cores->words[core / CORES_IN_WORD] |= (uint64_t)1 << core % CORES_IN_WORD;
}

static inline bool cores_have(const struct cores *cores, size_t core)
{
    return core < MAX_CORES && cores->words[core / CORES_IN_WORD] >> core % CORES_IN_WORD & 1;
}

static inline unsigned cores_count(const struct cores *cores)
{
    unsigned count = 0;
    for (size_t index = 0; index < MAX_CORES / CORES_IN_WORD; index++)
        if (cores->words[index])
            count += (unsigned)__builtin_popcountll(cores->words[index]);
    return count;
}

/* Those that the process was given, even if OpenMP has since bound its main thread to fewer. */
void os_cores_of_process(struct cores *cores);

#endif
