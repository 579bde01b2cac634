/* The right answer: the same source, compiled as unoptimised host C that traps on undefined behaviour. */
#ifndef CLARION_RANDOM_REFERENCE_H
#define CLARION_RANDOM_REFERENCE_H

#include "results.h"

/* Runs each kernel on its results. Fails if one does not compile, traps, or has a barrier that only some work-items of
 * a group reach, and then says why unless it is quiet. */
bool run_reference(struct kernel *const *kernels, struct results *results, size_t count, bool quiet);

/* The same for one kernel, with every denormal taken for zero. */
bool run_flushing_reference(struct kernel *kernel, struct results *results);

#endif
