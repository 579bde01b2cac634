#ifndef CLARION_COMPILER_PARALLELISM_H
#define CLARION_COMPILER_PARALLELISM_H

#include "compiler/analysis/cfg.h"

/* How many of one work-item's vector operations could run at once in its loops: their number over the length of their
 * longest chain. 0 if it has no loop with such operations. */
double parallelism_in_loops(const struct cfg *cfg, uint64_t register_bytes);

#endif
