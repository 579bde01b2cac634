/* A GPU has registers for a block of 64 sums, and a CPU would spill them in every turn. So a loop that only reads and
 * sums is run several times, each time for as many sums as fit. */
#ifndef CLARION_COMPILER_FISSION_H
#define CLARION_COMPILER_FISSION_H

#include "compiler/analysis/divergence.h"

/* Returns whether it split any loop. Leaves dead code. */
bool split_blocked_sums(const struct divergence *divergence, unsigned registers);

#endif
