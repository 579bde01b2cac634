/* How long loops run. */
#ifndef CLARION_COMPILER_TURNS_H
#define CLARION_COMPILER_TURNS_H

#include "compiler/analysis/cfg.h"

/* For a loop that counts, doubles or halves between constants, up to a limit; 0 for any other. */
unsigned exact_turns(const struct loop *loop);
/* The same, but 0 for a loop that has more. A way out of its middle may end it sooner. */
unsigned exact_turns_up_to(const struct loop *loop, unsigned most);
/* As the first, with a guess for the others. */
double likely_turns(const struct loop *loop);
/* How often a work-item enters it, by the turns of the loops around it. */
double likely_runs(const struct loop *loop);

#endif
