/* What a kernel would cost with one work-item at a time, to set beside the plans of vectorize/cost.h. */
#ifndef CLARION_COMPILER_UNWIDENED_H
#define CLARION_COMPILER_UNWIDENED_H

#include "compiler/analysis/divergence.h"

/* In the same cycles for each work-item. */
double cost_unwidened(const struct divergence *divergence, double group_size);

#endif
