/* A packet runs both arms of a divergent branch, so what both compute is better done once, before the branch. */
#ifndef CLARION_COMPILER_COMMON_WORK_H
#define CLARION_COMPILER_COMMON_WORK_H

#include "compiler/analysis/divergence.h"

/* Returns whether it moved anything, which outdates the analysis. */
bool hoist_common_work(const struct divergence *divergence);

#endif
