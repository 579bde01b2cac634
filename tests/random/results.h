/* A kernel's buffers on the host, and comparing two runs. */
#ifndef CLARION_RANDOM_RESULTS_H
#define CLARION_RANDOM_RESULTS_H

#include "generator/kernel.h"

/* The memory of each parameter. It is shared with child processes, and an access just outside it faults. */
struct results {
    void *memory[MAX_PARAMETERS];
};

/* Holds each parameter's contents from before the launch. */
struct results map_results(const struct kernel *kernel);
void unmap_results(const struct kernel *kernel, struct results *results);

/* Describes the first difference, or returns null. */
const char *compare_results(const struct kernel *kernel, const struct results *actual, const struct results *expected);

/* Zeroed, and shared with child processes. */
void *map_shared(size_t size);
void unmap_shared(void *memory, size_t size);

#endif
