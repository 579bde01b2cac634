/* Shrinks a failing kernel by cutting the parts that the generator marked. */
#ifndef CLARION_RANDOM_REDUCE_H
#define CLARION_RANDOM_REDUCE_H

#include "trial.h"

/* Replaces the kernel's source with a smaller one that has the same outcome, and updates the verdict's reason. */
void reduce_kernel(struct kernel *kernel, struct settings settings, struct verdict *verdict);

#endif
